package cli

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	ucli "github.com/urfave/cli/v2"

	"nmtx/cli/internal/servecmd"
	"nmtx/infer"
	"nmtx/internal/server"
)

// apiKeyVariable holds the API key. There is no flag for it, since other users can read a command line.
const apiKeyVariable = "NMTX_API_KEY"

const mebibyte = 1 << 20

// errStopped says that a command has ended as it should at a signal, which is no failure.
var errStopped = errors.New("stopped")

// serveSettings is all that the flags of serve set.
type serveSettings struct {
	options    servecmd.Options
	maxBodyMiB float64
	modelMiB   int
}

func serveCommand() *ucli.Command {
	s := &serveSettings{maxBodyMiB: server.DefaultMaxBody / mebibyte, modelMiB: server.DefaultModelRAM / mebibyte}
	s.options.Listen = servecmd.DefaultListen
	s.options.Translate.Provider = infer.CPU
	return &ucli.Command{
		Name:  "serve",
		Usage: "translate over HTTP, with a page and the APIs of LibreTranslate and DeepL",
		Description: `With no --model, it serves model.onnx if there is one, and all the installed models.
A pair of languages with no model of its own is translated through English.

   nmtx models pull en-fr
   nmtx serve
   curl 127.0.0.1:5000/translate -d source=en -d target=fr -d "q=The cat sees the dog."`,
		Flags:  slices.Concat(s.serverFlags(), s.limitFlags(), s.searchFlags()),
		Action: s.run,
	}
}

func (s *serveSettings) serverFlags() []ucli.Flag {
	const category = "Server"
	o := &s.options
	return []ucli.Flag{
		input(&ucli.GenericFlag{
			Category:    category,
			Name:        "model",
			Value:       (*valueList)(&o.Models),
			DefaultText: defaultModel + " and all that are installed",
			Usage:       "`FILE` that nmtx export wrote; repeat it for each language pair",
		}),
		textFlag(category, "listen", &o.Listen, "`HOST:PORT` to listen on; 0.0.0.0 lets other machines in"),
		input(unset("$"+apiKeyVariable+", or no key",
			textFlag(category, "api-key-file", &o.KeyFile, "`FILE` with the key that clients must send"))),
		&ucli.GenericFlag{
			Category:    category,
			Name:        "allow-origin",
			Value:       (*valueList)(&o.AllowOrigin),
			DefaultText: "only the server's own page",
			Usage:       "answer the pages of `ORIGIN`, such as https://example.com, and its host name; * for all",
		},
	}
}

func (s *serveSettings) limitFlags() []ucli.Flag {
	const category = "Limits"
	o := &s.options
	duration := func(name string, dst *time.Duration, value time.Duration, usage string) ucli.Flag {
		check := func(c *ucli.Context, d time.Duration) error { return positive[float64](name)(c, d.Seconds()) }
		return &ucli.DurationFlag{
			Category: category, Name: name, Destination: dst, Value: value, Usage: usage, Action: check,
		}
	}
	o.Queue = server.DefaultQueue
	return []ucli.Flag{
		floatFlag(category, "max-body", &s.maxBodyMiB, "refuse a request of over `N` MiB; an office file may have 8N"),
		sizeFlag(category, "model-ram", &s.modelMiB, "",
			"keep about `N` MiB of installed models loaded; each is loaded on its first use"),
		sizeFlag(category, "queue", &o.Queue, "", "refuse a request while its model has `N` under way"),
		duration("timeout", &o.Timeout, server.DefaultTimeout, "give up a translation after `TIME`, such as 30s"),
		duration("drain", &o.Drain, server.DefaultDrain, "at SIGTERM or Ctrl-C, give requests `TIME` to end"),
	}
}

func (s *serveSettings) searchFlags() []ucli.Flag {
	const category = "Search"
	o := &s.options.Translate
	return []ucli.Flag{
		sizeFlag(category, "beam", &o.Beam, "the model's own", "keep `N` hypotheses, unless a request says otherwise"),
		input(textFlag(category, "glossary", &o.Glossary, "TSV or CSV `FILE` of terms, for requests that bring none")),
		input(&ucli.GenericFlag{
			Category: category,
			Name:     "memory",
			Value:    (*valueList)(&o.Memory),
			Usage:    "`FILE` or folder of approved translations, to give in place of the model's; repeatable",
		}),
		sizeFlag(category, "batch", &o.Batch, "to suit the provider", "run at most `N` sentences together"),
		sizeFlag(category, "threads", &o.Threads, "all cores", "run `N` batches of each model at once on the CPU"),
		textFlag(category, "provider", &o.Provider, "`NAME`: cpu, cuda, tensorrt, coreml, directml or webgpu"),
		intFlag(category, "device", &o.Device, "use GPU number `N`"),
		runtimeFlag(&o.Runtime),
	}
}

func (s *serveSettings) run(c *ucli.Context) error {
	const mostMiB = 1024
	if !(s.maxBodyMiB > 0 && s.maxBodyMiB <= mostMiB) {
		return usageErrorf(c, "--max-body is %v; it counts MiB, and must be more than 0 and at most %d",
			s.maxBodyMiB, mostMiB)
	}
	o := s.options
	o.MaxBody = max(int64(s.maxBodyMiB*mebibyte), 1)
	o.ModelRAM = int64(min(s.modelMiB, math.MaxInt32)) * mebibyte
	if len(o.Models) == 0 {
		if _, err := os.Lstat(defaultModel); err == nil {
			o.Models = []string{defaultModel}
		}
		var err error
		if o.Store, err = openCatalog(c); err != nil && len(o.Models) == 0 {
			return err
		}
	}
	key, isSet := os.LookupEnv(apiKeyVariable)
	if isSet && strings.TrimSpace(key) == "" && o.KeyFile == "" {
		return errors.New(apiKeyVariable + " is empty; give it a key, or unset it to serve without one")
	}
	o.APIKey = key
	o.Note = noteToStderr(c)
	o.Spell = useFlagNames(c, nil)
	o.Started = saveBeforeExit
	tuneCollector(smallHeap)
	if ballast != nil {
		ballast = make([]byte, 160<<20) // requests leave more garbage than a job's lines; this allows 32 MiB of it
	}
	if err := servecmd.Run(c.Context, o); err != nil {
		return err
	}
	return errStopped
}
