// Package names spells the tenses and voices that verb phrases are labelled with.
//
// The spellings are stored in users' models and written to their files, so they never change.
package names

// The English tenses. Every modal but "will" and "shall" makes a Conditional.
const (
	SimplePast               = "simple_past"                // wrote
	PastPerfect              = "past_perfect"               // had written
	PastContinuous           = "past_continuous"            // was writing
	PastPerfectContinuous    = "past_perfect_continuous"    // had been writing
	Present                  = "present"                    // writes; French has the same name: écrit
	PresentPerfect           = "present_perfect"            // has written
	PresentContinuous        = "present_continuous"         // is writing
	PresentPerfectContinuous = "present_perfect_continuous" // has been writing
	Future                   = "future"                     // will write
	FuturePerfect            = "future_perfect"             // will have written
	FutureContinuous         = "future_continuous"          // will be writing
	FuturePerfectContinuous  = "future_perfect_continuous"  // will have been writing
	Conditional              = "conditional"                // would write
)

// The French tenses, besides Present. All tenses of the subjunctive share one name, as do those of the imperative.
const (
	Imparfait         = "imparfait"          // écrivait
	PasseCompose      = "passe_compose"      // a écrit
	PasseSimple       = "passe_simple"       // écrivit
	PasseRecent       = "passe_recent"       // vient d'écrire
	PlusQueParfait    = "plus_que_parfait"   // avait écrit
	PasseAnterieur    = "passe_anterieur"    // eut écrit
	Futur             = "futur"              // écrira
	FuturAnterieur    = "futur_anterieur"    // aura écrit
	Conditionnel      = "conditionnel"       // écrirait
	ConditionnelPasse = "conditionnel_passe" // aurait écrit
	Subjonctif        = "subjonctif"         // écrive
	Imperatif         = "imperatif"          // écris
)

// The voices of both languages.
const (
	Active  = "active"
	Passive = "passive"
)
