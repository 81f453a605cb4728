package sentencepiece

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// maxRuleBytes limits both sides of a normalization rule. The longest in NFKC has 33 bytes.
const maxRuleBytes = 256

// charMap holds the normalization rules, each of which replaces one string by another.
// Its zero value has no rules.
//
// The strings to be replaced form a double array (Aoe 1989) in the layout of the darts-clone library.
// Each node has a base, and its child for the byte b is at base^b if the unit there has the label b.
// Where a rule ends, the unit at the base itself says where its replacement starts.
type charMap struct {
	units        []unit
	replacements string // each ends in a zero byte
}

// unit is an element of the double array.
type unit uint32

// valueFlag marks a unit that holds the place of a replacement, and is no node.
const valueFlag = 1 << 31

// label is the byte that leads to this node. For a unit that is no node, it equals no byte.
func (u unit) label() uint32 { return uint32(u) & (valueFlag | 0xFF) }

// endsRule reports whether the bytes that lead to this node are the left side of a rule.
func (u unit) endsRule() bool { return u&(1<<8) != 0 }

// value is where a replacement starts.
func (u unit) value() int { return int(u &^ valueFlag) }

// base returns the base of the node at index i. Bit 9 says that the stored offset counts in blocks of 256.
func (c *charMap) base(i uint32) uint32 {
	offset := uint32(c.units[i]) >> 10
	if c.units[i]&(1<<9) != 0 {
		offset <<= 8
	}
	return i ^ offset
}

// match returns the replacement for the longest rule that text starts with, and how many bytes it replaces.
// The length is 0 if no rule applies.
func (c *charMap) match(text string) (replacement string, length int) {
	if len(c.units) == 0 {
		return "", 0
	}
	start := 0
	base := c.base(root)
	for i := range len(text) {
		node := base ^ uint32(text[i])
		if c.units[node].label() != uint32(text[i]) {
			break
		}
		base = c.base(node)
		if c.units[node].endsRule() {
			start = c.units[base].value()
			length = i + 1
		}
	}
	if length == 0 {
		return "", 0
	}
	replacement, _, _ = strings.Cut(c.replacements[start:], "\x00")
	return replacement, length
}

// hasASCIIRule reports whether some rule is for the byte b alone, or for b with an ASCII byte after it.
func (c *charMap) hasASCIIRule(b byte) bool {
	if len(c.units) == 0 {
		return false
	}
	node := c.base(root) ^ uint32(b)
	if c.units[node].label() != uint32(b) {
		return false
	}
	for next := range uint32(utf8.RuneSelf) {
		if c.units[c.base(node)^next].label() == next {
			return true
		}
	}
	return c.units[node].endsRule()
}

// parseCharMap reads a precompiled character map: the size of the double array in bytes, the array,
// and the replacements. With a map that it accepts, match stays in bounds and returns valid UTF-8.
func parseCharMap(data []byte) (charMap, error) {
	const blockBytes = 256 * 4 // an array of whole blocks holds base^b wherever it holds base
	if len(data) == 0 {
		return charMap{}, nil
	}
	if len(data) < 4 {
		return charMap{}, errors.New("it is cut short")
	}
	size := binary.LittleEndian.Uint32(data)
	data = data[4:]
	if size == 0 || size%blockBytes != 0 || uint64(size) >= uint64(len(data)) {
		return charMap{}, fmt.Errorf("its %d bytes cannot hold a double array of %d", len(data), size)
	}
	c := charMap{units: make([]unit, size/4), replacements: string(data[size:])}
	for i := range c.units {
		c.units[i] = unit(binary.LittleEndian.Uint32(data[4*i:]))
	}
	if !utf8.ValidString(c.replacements) || !strings.HasSuffix(c.replacements, "\x00") {
		return charMap{}, errors.New("its replacements are cut short, or not valid UTF-8")
	}
	for replacement := range strings.SplitSeq(c.replacements, "\x00") {
		if len(replacement) > maxRuleBytes {
			return charMap{}, fmt.Errorf("a replacement is longer than the limit of %d bytes", maxRuleBytes)
		}
	}
	if _, err := newMapChecker(&c).height(root, 0); err != nil {
		return charMap{}, err
	}
	return c, nil
}

// mapChecker visits all that match can reach in a double array. Nodes with the same base share their
// children, so it keeps what it knows by base, and takes linear time.
type mapChecker struct {
	*charMap
	firstChild  []int32 // by base; -1 if there is none
	nextSibling []int32 // by node; -1 if there is none
	heights     []int16 // by base, the most bytes that can follow; -1 until that is known
}

func newMapChecker(c *charMap) *mapChecker {
	k := &mapChecker{
		charMap:     c,
		firstChild:  make([]int32, len(c.units)),
		nextSibling: make([]int32, len(c.units)),
		heights:     make([]int16, len(c.units)),
	}
	for base := range c.units {
		k.firstChild[base] = -1
		k.heights[base] = -1
	}
	for node, u := range c.units {
		if u&valueFlag == 0 {
			parentBase := uint32(node) ^ u.label()
			k.nextSibling[node] = k.firstChild[parentBase]
			k.firstChild[parentBase] = int32(node)
		}
	}
	return k
}

var errLongRule = fmt.Errorf("a rule loops, or is longer than the limit of %d bytes", maxRuleBytes)

// height checks a node that depth bytes lead to, with all below it, and returns the most bytes that can follow.
func (k *mapChecker) height(node uint32, depth int16) (int16, error) {
	if depth > maxRuleBytes {
		return 0, errLongRule
	}
	base := k.base(node)
	if uint64(base) >= uint64(len(k.units)) {
		return 0, errors.New("a node points outside the double array")
	}
	if k.units[node].endsRule() {
		start := k.units[base].value()
		if start >= len(k.replacements) || !utf8.RuneStart(k.replacements[start]) {
			return 0, errors.New("a rule points to no replacement")
		}
	}
	if k.heights[base] < 0 {
		var height int16
		for child := k.firstChild[base]; child >= 0; child = k.nextSibling[child] {
			below, err := k.height(uint32(child), depth+1)
			if err != nil {
				return 0, err
			}
			height = max(height, below+1)
		}
		k.heights[base] = height
	}
	if depth+k.heights[base] > maxRuleBytes {
		return 0, errLongRule
	}
	return k.heights[base], nil
}
