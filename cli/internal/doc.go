// Package internal holds no code. The packages below it are the bodies of the commands, and what those share.
//
// # A command's file
//
// A file in cli declares flags into an options struct, refuses a command line that makes no sense,
// makes one call, and prints what the call returns. It opens no file and reads no input.
//
// A command whose whole work is already in a library (train, infer, merge and runtime) calls that library.
// Every other command has a body here.
//
// # A command's body
//
// The body of "nmtx NAME" is the package NAMEcmd, and it is called in one way:
//
//	func Run(ctx context.Context, o Options) (report, error)
//
// A package that serves several commands has a function and an options struct for each, named after the command:
// "nmtx tense train-tagger" is tensecmd.TrainTagger with tensecmd.TrainTaggerOptions.
//
//   - The options hold all that the body needs, and its errors may name flags. A library names fields.
//   - A body that reads or writes line by line takes Stdin and Stdout in its options.
//   - A body that has something to tell on the way, such as a warning, takes Note, which must then be set.
//   - A closing report is returned, and the command's file chooses its stream and form. Without one,
//     the body returns just the error.
//   - A body does not know the flag parser, never uses the streams of the process, and never exits.
//
// # Shared packages
//
// The packages without the suffix serve several commands: progress draws the bar, jobreport shows a translation
// job's messages and summary, links reads, writes and scores word links, and verify checks an exported file.
package internal
