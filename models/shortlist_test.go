package models

import (
	"reflect"
	"slices"
	"testing"
)

func TestShortlistRoundTrip(t *testing.T) {
	s := NewShortlist(5, [][]int32{{900, 5, 2, 900}, nil, {7}})
	for source, want := range [][]int32{{5, 900}, nil, {7}, nil} {
		if got := s.Candidates(int32(source)); !slices.Equal(got, want) {
			t.Errorf("token %d has the candidates %v, want %v", source, got, want)
		}
	}
	if got, err := ParseShortlist(s.Bytes(), 3, 901); err != nil || !reflect.DeepEqual(got, s) {
		t.Errorf("got %v and %v, want %v", got, err, s)
	}
	for _, sizes := range [][2]int{{2, 901}, {3, 900}, {3, 4}} {
		if _, err := ParseShortlist(s.Bytes(), sizes[0], sizes[1]); err == nil {
			t.Errorf("it is accepted for vocabularies of %v", sizes)
		}
	}
}

func FuzzParseShortlist(f *testing.F) {
	f.Add(NewShortlist(5, [][]int32{{6, 99}, nil}).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := ParseShortlist(data, 10, 100)
		outside := func(id int32) bool { return int(id) < s.Common || id >= 100 }
		if err == nil && slices.ContainsFunc(s.Targets, outside) {
			t.Errorf("a candidate is out of range in %v", s)
		}
	})
}
