package review

import (
	"slices"
	"strings"
	"testing"
)

func TestCopiedProseIsToldFromNamesAndCode(t *testing.T) {
	for pair, want := range map[string]Copy{
		"The room was clean.|The room was clean.":                                                     LongCopy,
		"So we left and then it started to rain|Alors and then it started to rain":                    LongCopy,
		"Bear with me, it is slow|Bear with me, c'est lent":                                           LongCopy,
		"Loading...|Loading...":                                                                       ShortCopy,
		"Ask the Society for the Prevention of Cruelty|Voir la Society for the Prevention of Cruelty": NoCopy,
		"Run apt-get install now|Lancez apt-get install":                                              NoCopy,
		"In Paris, New York|À Paris, New York":                                                        NoCopy,
		"The room was clean.|La chambre était propre.":                                                NoCopy,
	} {
		source, translation, _ := strings.Cut(pair, "|")
		if got := (Languages{"en", "fr"}).Copies(source, translation, -2); got != want {
			t.Errorf("%s: got %v, want %v", pair, got, want)
		}
	}
	if (Languages{"en", "fr"}).Copies("Options", "Options", -0.3) != NoCopy {
		t.Error("a word that the model is sure of counts as a copy")
	}
	if (Languages{"en", "en"}).Copies("it was all the same", "it was all the same", -2) != NoCopy {
		t.Error("a model within one language copies")
	}
}

// The scores are those of t5-small, for 20 tokens.
func TestAnInventionOwesLittleToItsSource(t *testing.T) {
	for _, c := range []struct {
		score, blankScore float64
		want              Flags
	}{
		{-14.4, -24.4, Invented}, // a stock sentence about a hotel
		{-23.8, -54, Invented},   // another, in the source language
		{-10.8, -34.8, Unsure},   // half of it is made up
		{-15.4, -67.4, 0},        // a poor but real translation
	} {
		fit := Fit{Score: c.score, Tokens: 20}
		if got := fit.Grounding(c.blankScore); got != c.want || !fit.MayBeInvented() {
			t.Errorf("%+v: got %v", c, got.Names())
		}
	}
	if (Fit{Score: -4, Tokens: 20, SourceWidth: 60, TargetWidth: 70}).MayBeInvented() {
		t.Error("an ordinary translation is suspect")
	}
}

func TestAnOmissionIsShortAndUnattended(t *testing.T) {
	for fit, want := range map[Fit]bool{
		{SourceWidth: 61, TargetWidth: 44, Unattended: 28}: true,
		{SourceWidth: 34, TargetWidth: 16}:                 true,
		{SourceWidth: 50, TargetWidth: 37, Unattended: 18}: false,
		{SourceWidth: 57, TargetWidth: 57, Unattended: 24}: false,
		{SourceWidth: 13, TargetWidth: 7, Unattended: 5}:   false,
	} {
		if got := (Languages{"en", "pt"}).Omits(fit); got != want {
			t.Errorf("%+v: got %v", fit, got)
		}
	}
}

func TestEveryFlagLowersTheConfidenceAndHasAReason(t *testing.T) {
	for flag := Number; flag <= Unsure; flag <<= 1 {
		confidence, flags := Judge(0.8, flag)
		if confidence > 0.4 || flags != flag || Reason(flag.Names()...) == "" {
			t.Errorf("%v: got %v and %v", flag.Names(), confidence, flags.Names())
		}
	}
	if _, flags := Judge(LowConfidence/2, 0); !slices.Equal(flags.Names(), []string{"unsure"}) {
		t.Errorf("a low confidence has the flags %v", flags.Names())
	}
}
