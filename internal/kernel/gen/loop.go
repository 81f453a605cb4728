package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// routine describes a loop over slices of one length, which is a multiple of the lanes that an iteration takes.
type routine struct {
	name     string
	slices   string // the names of the []float32 arguments, separated by spaces
	halves   string // the names of the []float32 arguments that hold two float16 elements in each word
	perLane  string // the names of the []float32 arguments that hold one group, which serves every iteration
	bytes    string // the names of the []byte arguments
	floats   string // the names of the float32 arguments
	integers string // the names of the uint32 arguments
	flush    bool   // whether to treat denormal numbers as zero
	body     func(l *loop)
}

// value is the result of one instruction of a loop's body, or a register that outlives the body.
type value struct {
	register vec
	lastUse  int
	pinned   bool
}

type instruction struct {
	result   *value
	operands []*value
	emit     func()
}

// loop records a routine's body, so that registers can be assigned once every last use is known.
type loop struct {
	o        *output
	m        machine
	pointers map[string]gp
	scalars  map[string]*value
	pinned   vec
	body     []instruction
	// An iteration may take several vectors, its parts. The body is recorded once for each, and this is its number.
	part      int
	constants map[uint32]*value // those that stay in registers
	reduction operation
	totals    []vec    // the reduction's accumulator for each part
	after     []func() // emit what follows the loop
}

// pin reserves a register for the whole loop. Code emitted while the body is recorded runs before the loop.
func (l *loop) pin() *value {
	l.pinned++
	return &value{register: l.pinned - 1, pinned: true}
}

func (l *loop) record(result *value, emit func(), operands ...*value) *value {
	for _, v := range operands {
		v.lastUse = len(l.body)
	}
	l.body = append(l.body, instruction{result, operands, emit})
	return result
}

func (l *loop) scalar(name string) *value { return l.scalars[name] }

func (l *loop) load(name string) *value {
	r := new(value)
	offset := l.offset(4)
	return l.record(r, func() { l.m.load(r.register, l.pointers[name], offset) })
}

// offset returns where the current part starts in an iteration's elements, which have the given size in bytes.
func (l *loop) offset(size int) int { return l.part * l.m.lanes() * size }

func (l *loop) store(name string, v *value) *value {
	offset := l.offset(4)
	l.record(nil, func() { l.m.store(v.register, l.pointers[name], offset) }, v)
	return v
}

// storeNarrow stores elements of 1 or 2 bytes: the low byte of each lane, or its value as a float16.
func (l *loop) storeNarrow(name string, size int, v *value) {
	offset := l.offset(size)
	scratch := l.record(new(value), func() {})
	store := either(size == 2, l.m.storeBytes, l.m.storeHalves)
	l.record(nil, func() { store(v.register, scratch.register, l.pointers[name], offset) }, v, scratch)
}

// perLane returns the current part of a perLane argument, which stays in a register.
func (l *loop) perLane(name string) *value {
	v := l.pin()
	l.m.load(v.register, l.pointers[name], l.offset(4))
	return v
}

// accumulate folds v into a perLane argument, each lane on its own, and returns that argument's register.
func (l *loop) accumulate(op operation, name string, v *value) vec {
	total, offset := l.perLane(name), l.offset(4)
	l.into(total, op, total, v)
	l.after = append(l.after, func() { l.m.store(total.register, l.pointers[name], offset) })
	return total.register
}

// constant is float for a number that stays in a register.
func (l *loop) constant(f float32) *value {
	bits := math.Float32bits(f)
	if l.constants[bits] == nil {
		l.constants[bits] = l.pin()
		l.m.splat(l.constants[bits].register, constantsReg, l.o.constant(bits))
	}
	return l.constants[bits]
}

func (l *loop) bits(b uint32) *value {
	r := new(value)
	return l.record(r, func() { l.m.splat(r.register, constantsReg, l.o.constant(b)) })
}

func (l *loop) float(f float32) *value { return l.bits(math.Float32bits(f)) }

func (l *loop) into(r *value, op operation, a, b *value) *value {
	return l.record(r, func() { l.m.binary(op, r.register, a.register, b.register) }, a, b)
}

func (l *loop) op(op operation, a, b *value) *value { return l.into(new(value), op, a, b) }
func (l *loop) add(a, b *value) *value              { return l.op(opAdd, a, b) }
func (l *loop) sub(a, b *value) *value              { return l.op(opSub, a, b) }
func (l *loop) mul(a, b *value) *value              { return l.op(opMul, a, b) }
func (l *loop) div(a, b *value) *value              { return l.op(opDiv, a, b) }

// fma returns c + a*b. Unless c is pinned, the result takes its register, so c cannot be used afterwards.
func (l *loop) fma(a, b, c *value) *value {
	if c.pinned {
		pinned, duplicate := c, new(value)
		c = l.record(duplicate, func() { l.m.move(duplicate.register, pinned.register) })
	}
	l.record(nil, func() { l.m.binary(opFMA, c.register, a.register, b.register) }, a, b, c)
	return c
}

func (l *loop) shift(op operation, a *value, bits int) *value {
	r := new(value)
	return l.record(r, func() { l.m.shift(op, r.register, a.register, bits) }, a)
}

func (l *loop) sqrt(a *value) *value {
	r := new(value)
	return l.record(r, func() { l.m.sqrt(r.register, a.register) }, a)
}

func (l *loop) intToFloat(a *value) *value {
	r := new(value)
	return l.record(r, func() { l.m.intToFloat(r.register, a.register) }, a)
}

// reduce makes the routine return v folded over all elements, starting from first.
func (l *loop) reduce(op operation, first float32, v *value) {
	total := l.pin()
	l.m.splat(total.register, constantsReg, l.o.constant(math.Float32bits(first)))
	l.into(total, op, total, v)
	l.reduction = op
	l.totals = append(l.totals, total.register)
}

// count returns the named integer plus each element's index.
func (l *loop) count(name string) *value {
	lane := l.pin()
	l.m.load(lane.register, constantsReg, 0)
	counter := l.op(opIntAdd, l.scalar(name), lane)
	l.into(lane, opIntAdd, lane, l.bits(uint32(l.m.lanes())))
	return counter
}

// emitBody emits the recorded instructions, and gives each value the lowest register that is free.
func (l *loop) emitBody() {
	busy := make([]bool, l.m.registers()-int(l.pinned))
	for at, in := range l.body {
		for _, v := range in.operands {
			if !v.pinned && v.lastUse == at {
				busy[v.register-l.pinned] = false
			}
		}
		if in.result != nil && !in.result.pinned {
			free := slices.Index(busy, false)
			busy[free] = true
			in.result.register = l.pinned + vec(free)
		}
		in.emit()
	}
}

// emit writes the routine for a machine: it loads the arguments, loops over whole iterations of parts vectors,
// and stores any result.
func (r routine) emit(o *output, m machine, parts int) {
	const remaining gp = 11
	l := &loop{
		o: o, m: m,
		pointers: map[string]gp{}, scalars: map[string]*value{}, constants: map[uint32]*value{},
	}
	// The header declares whether there is a result, which is known only after the body. So it is inserted last.
	headerAt := o.asm.Len()
	m.loadConstantsAddress()
	offset, sizes := r.loadArguments(l)
	m.argument(remaining, strings.Fields(r.slices)[0]+"_len", 8)
	frame := 0
	if r.flush {
		frame = 16
		m.flushDenormals()
	}
	for l.part = range parts {
		r.body(l)
	}
	lanes := parts * m.lanes()
	m.jumpIfBelow(remaining, lanes, "done")
	o.label("loop")
	l.emitBody()
	for i, size := range sizes {
		if size > 0 {
			m.advance(gp(i), size*lanes)
		}
	}
	m.advance(remaining, -lanes)
	m.jumpUnlessBelow(remaining, lanes, "loop")
	o.label("done")
	for _, emit := range l.after {
		emit()
	}
	signature := r.parameters()
	if l.totals != nil {
		offset = (offset + 7) &^ 7 // results start on a multiple of 8 bytes
		reduceParts(m, l.reduction, l.totals, l.pinned)
		m.storeResult(l.totals[0], offset)
		signature += " float32"
		offset += 4
	}
	if r.flush {
		m.restoreDenormals()
	}
	m.ret()
	code := string(o.asm.Bytes()[headerAt:])
	o.asm.Truncate(headerAt)
	o.begin(r.name+m.name(), signature, frame, offset)
	o.asm.WriteString(code)
}

// loadArguments returns the size of the arguments, and for each slice the bytes that its pointer moves per element.
func (r routine) loadArguments(l *loop) (offset int, sizes []int) {
	for i, names := range []string{r.slices, r.halves, r.perLane, r.bytes} {
		for _, name := range strings.Fields(names) {
			l.pointers[name] = gp(len(sizes))
			l.m.argument(l.pointers[name], name+"_base", offset)
			sizes = append(sizes, []int{4, 2, 0, 1}[i])
			offset += 24 // a slice's pointer, length and capacity
		}
	}
	for _, name := range strings.Fields(r.floats + " " + r.integers) {
		l.scalars[name] = l.pin()
		l.m.splatArgument(l.scalars[name].register, name, offset)
		offset += 4
	}
	return offset, sizes
}

// reduceParts folds the lanes of some vectors into the first lane of the first. It folds the upper half of the lanes
// into the lower again and again, so a group is summed in the same order on every machine.
func reduceParts(m machine, op operation, parts []vec, scratch vec) {
	for half := len(parts) / 2; half > 0; half /= 2 {
		for i := range half {
			m.binary(op, parts[i], parts[i], parts[i+half])
		}
	}
	m.reduce(op, parts[0], scratch)
}

func (r routine) parameters() string {
	var groups []string
	add := func(names, goType string) {
		if names != "" {
			groups = append(groups, strings.Join(strings.Fields(names), ", ")+" "+goType)
		}
	}
	add(r.slices+" "+r.halves+" "+r.perLane, "[]float32")
	add(r.bytes, "[]byte")
	add(r.floats, "float32")
	add(r.integers, "uint32")
	return "(" + strings.Join(groups, ", ") + ")"
}

// emitRoutines writes the routines of training, which take a vector at a time, and their table.
func emitRoutines(o *output, m machine) {
	table := fmt.Sprintf("lanes: %d,\n", m.lanes())
	for _, r := range routines {
		r.emit(o, m, 1)
		table += fmt.Sprintf("%s: %[1]s%s,\n", r.name, m.name())
	}
	o.stub("var routines%s = routines{\n%s}\n", m.name(), table)
}
