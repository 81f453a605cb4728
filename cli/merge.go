package cli

import (
	"errors"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/jobreport"
	"nmtx/infer"
)

func mergeCommand() *ucli.Command {
	var j infer.Job
	var report jobreport.Reporter
	return &ucli.Command{
		Name:      "merge",
		Usage:     "join the shards of a translation job",
		ArgsUsage: "[SHARD]...",
		Description: `Without arguments it takes the shards that were made with the same --output. It refuses a missing,
repeated, damaged or foreign one, and leaves the shards in place.

   mpirun -n 8 nmtx infer --input big.en --output big.fr --shard auto --threads 1
   nmtx merge --output big.fr`,
		Flags: append(reportFlags(&report, ""), textFlag("", "output", &j.Output, "`FILE` or folder to write")),
		Action: func(c *ucli.Context) error {
			if j.Output == "" {
				return badUsage(c, errors.New("merge needs --output"), false)
			}
			if err := report.Check(&j, c.Args().Slice()...); err != nil {
				return err
			}
			report.Begin(c.App.ErrWriter, &j)
			summary, err := infer.Merge(c.Context, j.Output, c.Args().Slice())
			if err != nil {
				return err
			}
			return report.End(&j, summary)
		},
	}
}
