package corpus

// Validation is the stored form of the validation pairs, for a corpus whose training pairs are in blocks.
// Pairs is packed.
type Validation struct {
	Pairs []byte `json:"pairs"`
	// TargetLines is nil unless the corpus has kept its lines. TargetTypes is Target.Types.
	TargetLines []string `json:"tgt_lines"`
	TargetTypes []string `json:"tgt_types"`
}

// Validation must be called after AttachLabels.
func (c *Corpus) Validation() Validation {
	v := Validation{Pairs: c.AppendPacked(nil, c.Valid...), TargetTypes: c.Target.Types}
	if c.TargetLines != nil {
		for _, pair := range c.Valid {
			v.TargetLines = append(v.TargetLines, c.TargetLines[pair])
		}
	}
	return v
}

// Corpus returns a corpus with no training pair, as it is after AttachLabels.
func (v Validation) Corpus(factors int) (*Corpus, error) {
	c := &Corpus{TargetLines: v.TargetLines}
	c.empty(factors)
	c.Target.Types = v.TargetTypes
	if err := c.Unpack(v.Pairs, c.Packing()); err != nil {
		return nil, err
	}
	c.Valid = c.Train
	c.Train = nil
	if len(c.Valid) == 0 || c.TargetLines != nil && len(c.TargetLines) != len(c.Valid) {
		return nil, ErrPacked
	}
	return c, nil
}
