package cli

import ucli "github.com/urfave/cli/v2"

func encodingFlag() ucli.Flag {
	return &ucli.StringFlag{Name: "encoding", Usage: "`NAME` of the input's encoding, such as latin1", DefaultText: "UTF-8"}
}
