package cli

import (
	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/jobreport"
	"nmtx/infer"
)

func mergeCommand() *ucli.Command {
	var job infer.Job
	var options jobreport.Options
	return &ucli.Command{
		Name:      "merge",
		Usage:     "join the shards of a translation job",
		ArgsUsage: "[SHARD]...",
		Description: `Without arguments it takes the shards that were made with the same --output. It refuses a missing,
repeated, damaged or foreign one, and leaves the shards in place.

   mpirun -n 8 nmtx infer --input big.en --output big.fr --shard auto --threads 1
   nmtx merge --output big.fr`,
		Flags: append(outcomeFlags("", &job, &options),
			textFlag("", "output", &job.Output, "`FILE` or folder to write")),
		Action: func(c *ucli.Context) error {
			if job.Output == "" {
				return usageErrorf(c, "merge needs --output")
			}
			report := jobreport.New(c.App.ErrWriter, options)
			report.Attach(&job)
			job.Spell = useFlagNames(c, inferFlagNames)
			summary, err := job.Merge(c.Context, c.Args().Slice())
			if err != nil {
				return err
			}
			return report.End(&job, summary)
		},
	}
}
