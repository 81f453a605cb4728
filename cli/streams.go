package cli

import (
	"encoding/json"
	"fmt"
	"io"

	ucli "github.com/urfave/cli/v2"
)

// What the help calls the streams.
const (
	standardInput  = "standard input"
	standardOutput = "standard output"
)

// noteToStderr returns the Note of a command that shows no progress: each message is a line on standard error.
func noteToStderr(c *ucli.Context) func(message string) {
	return func(message string) { fmt.Fprintln(c.App.ErrWriter, message) }
}

// reportStream returns the stream for the closing report of a command that also writes data.
// That is standard output, unless the data goes there for want of an output file.
func reportStream(c *ucli.Context, outputFile string) io.Writer {
	if outputFile == "" {
		return c.App.ErrWriter
	}
	return c.App.Writer
}

// printReport prints a report on standard output, as text or as one JSON object.
func printReport(c *ucli.Context, report fmt.Stringer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(c.App.Writer).Encode(report)
	}
	_, err := fmt.Fprint(c.App.Writer, report)
	return err
}
