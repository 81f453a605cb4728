package paragraph

import (
	"strings"
	"testing"
)

func join(text string) string { return strings.Join(Join(strings.Split(text, "\n")), "\n") }

func TestWrappedLinesAreJoinedAndOthersStayApart(t *testing.T) {
	const full = "We met on Monday, and talked for a long time about the budget."
	for text, want := range map[string]string{
		"The committee decided to put\noff the vote.":        "The committee decided to put off the vote.",
		"The committee sent its final report to\nParliament": "The committee sent its final report to Parliament",
		full + "\nThen we left.":                             full + " Then we left.",
		"> We decided to put\n> off the vote.\nfine by me":   "> We decided to put off the vote.\nfine by me",
		"- a well-\n  known item \nof ours\n- another":       "- a well-known item of ours\n- another",
		"委員会は、来週の月曜日に予定されていた採決を\n延期した。":                      "委員会は、来週の月曜日に予定されていた採決を延期した。",
	} {
		if got := join(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
	for _, text := range []string{
		"Dear Ann,\nThank you.\nBest regards,\nJohn", full + "\n\n" + full, full + "\n1. Bread\n2. Milk",
		"From: Ann Example at the regional sales office\nSubject: Hello", full + "\n-- \nJohn",
	} {
		if got := join(text); got != text {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestOnlyABrokenSentenceLooksWrapped(t *testing.T) {
	for text, want := range map[string]bool{
		"The committee decided to put\noff the vote.":                         true,
		"Dear Ann,\n\nWe decided to put\noff the vote until\nMonday.\n\nJohn": true,
		"a man rides a horse .\na dog runs after it .":                        false,
		"where is my parcel now\ni want a refund":                             false,
		"Open the selected file\nClose it.":                                   false,
	} {
		var d Detector
		for line := range strings.SplitSeq(text, "\n") {
			d.Add(line)
		}
		if d.LooksWrapped() != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
