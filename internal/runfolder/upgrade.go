package runfolder

import (
	"cmp"
	"encoding/json"
	"os"

	"nmtx/models/arch"
)

// Version is the format version of the checkpoints that this package writes.
const Version = 3

// upgrade makes the header of an earlier format version current. Versions 1 and 2 stored some settings as zero
// while they had their default, and stored others only in ConfigFile. The values here are those defaults, so they
// never change.
func (f Folder) upgrade(h *Header, version int) {
	if version >= Version {
		return
	}
	s := &h.Settings
	s.BegunIn = version
	h.nameArchitecture()
	if h.Origin.Name != "" {
		h.Search.SplitTokens = 80
	}

	// Only fine-tuning validates before its first update. Every preset but the paper's sets the four settings below;
	// which of those presets it was is not known, so Preset stays empty.
	fineTuned := len(h.Schedule.Log) > 0 && h.Schedule.Log[0].Step == 0
	switch {
	case fineTuned:
		s.Preset = "auto"
		s.Patience = 2
	case s.Init != "" || s.Optimizer == "" && s.Schedule == "" && s.Warmup == 0 && s.LabelSmoothing == 0:
		s.Preset = "paper"
	}
	s.Optimizer = cmp.Or(s.Optimizer, "adam")
	s.Schedule = cmp.Or(s.Schedule, "plateau")
	s.Freeze = cmp.Or(s.Freeze, "none")
	s.BestBy = "loss"
	s.Accumulate = cmp.Or(s.Accumulate, 1)

	saved := Recipe{Epochs: 10, Patience: s.Patience, Precision: "fp32"}
	if text, err := os.ReadFile(f.Path(ConfigFile)); err == nil {
		_ = json.Unmarshal(text, &saved) // a damaged file leaves the defaults
	}
	s.Epochs = cmp.Or(s.Epochs, saved.Epochs)
	s.Patience = saved.Patience
	s.Precision = saved.Precision
}

// UpgradeConfig completes the content of a ConfigFile of version 1 or 2, which left out the settings that had
// their default, so that it still describes the same recipe. A file that a user wrote is left as it is.
func UpgradeConfig(settings map[string]json.RawMessage) {
	if settings["emb-form"] == nil || settings["tense-labels"] == nil || settings["precision"] == nil {
		return
	}
	for name, value := range map[string]string{
		"arch": `"lstm"`, "optimizer": `"adam"`, "schedule": `"plateau"`, "word-dropout": "0",
	} {
		if settings[name] == nil {
			settings[name] = json.RawMessage(value)
		}
	}
}

// nameArchitecture fills in the setting Arch, if only the header's Architecture says what the network is.
func (h *Header) nameArchitecture() {
	name := h.Architecture
	if name == arch.LSTM {
		name = "lstm"
	}
	h.Settings.Arch = cmp.Or(h.Settings.Arch, name)
}
