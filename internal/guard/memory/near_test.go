package memory

import (
	"testing"

	"nmtx/internal/testenv"
)

func TestTheNearestPairsComeFirst(t *testing.T) {
	m := testenv.Must(FromPairs("pt", []Pair{
		{Source: "Cannot &open the file %s", Target: "1"}, {Source: "Cannot open the door at all", Target: "2"},
		{Source: "The cat sleeps", Target: "3"}, {Source: "Cannot open the old file", Target: "4", Category: "few"},
	}))
	got := Stack{m}.Near("cannot open the old file X1", "", 0.5, 5)
	if len(got) != 2 || got[0].Target != "1" || got[0].Similarity != 8.0/9 || got[1].Target != "2" {
		t.Errorf("got %v", got)
	}
}

func TestAPersonsChangesAreCarriedOverWhereTheDraftsAgree(t *testing.T) {
	for _, c := range [][4]string{ // base, approved, draft, the boldest correction
		{"Não pode abrir X1", "Impossível abrir X1", "X1: não pode abrir o X2", "X1: impossível abrir o X2"},
		{"Apagar o tubo velho", "Apagar o canal velho", "Apagar o tubo novo", "Apagar o canal novo"},
		{"Apagar o tubo", "Apagar o canal", "Apagar o arquivo", ""},
		{"Apagar o tubo", "Apagar o tubo temporário", "Criar o tubo", ""},
		{"Apagar o tubo", "Apagar o tubo.", "Criar o tubo", ""},
		{"Espere 5 dias", "Espere cinco dias", "Durma 7 dias", ""},
		{"um inesperado fim aqui", "um fim inesperado aqui", "um inesperado fim ali", "um fim inesperado ali"},
		{"inválido nome de via", "nome de via inválido", "inválido nome de via velha", ""}, // half of a move
	} {
		got := ""
		if corrections := Corrections(c[0], c[1], c[2]); len(corrections) > 0 {
			got = corrections[0].Text
		}
		if got != c[3] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func FuzzCorrections(f *testing.F) {
	f.Add("a b c d", "b a c e", "x a b c d")
	f.Fuzz(func(t *testing.T, base, approved, draft string) {
		Corrections(base, approved, draft)
		if got := Corrections(base, base, draft); got != nil {
			t.Errorf("got %v where the person changed nothing", got)
		}
	})
}
