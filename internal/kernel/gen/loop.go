package main

import (
	"math"
	"slices"
	"strings"
)

// routine describes a loop over slices of one length, which is a multiple of the machine's lanes.
type routine struct {
	name     string
	slices   string // names, separated by workspaces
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
	finish   func(resultOffset int) // stores the result of a reduction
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
	return l.record(r, func() { l.m.load(r.register, l.pointers[name], 0) })
}

func (l *loop) store(name string, v *value) *value {
	l.record(nil, func() { l.m.store(v.register, l.pointers[name], 0) }, v)
	return v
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

// fma returns c + a*b in c's register, so c cannot be used afterwards.
func (l *loop) fma(a, b, c *value) *value {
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

// reduce makes the routine return v folded over all elements, starting from first.
func (l *loop) reduce(op operation, first float32, v *value) {
	total := l.pin()
	l.m.splat(total.register, constantsReg, l.o.constant(math.Float32bits(first)))
	l.into(total, op, total, v)
	l.finish = func(offset int) { l.m.reduce(op, total.register, l.pinned, offset) }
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

// emit writes the routine for a machine: it loads the arguments, loops over whole vectors, and stores any result.
func (r routine) emit(o *output, m machine) {
	const remaining gp = 11
	l := &loop{o: o, m: m, pointers: map[string]gp{}, scalars: map[string]*value{}}
	// The header declares whether there is a result, which is known only after the body. So it is inserted last.
	headerAt := o.asm.Len()
	m.loadConstantsAddress()
	offset := 0 // of the next argument, in bytes
	names := strings.Fields(r.slices)
	for i, name := range names {
		l.pointers[name] = gp(i)
		m.argument(gp(i), name+"_base", offset)
		offset += 24 // a slice's pointer, length and capacity
	}
	m.argument(remaining, names[0]+"_len", 8)
	for _, name := range strings.Fields(r.floats + " " + r.integers) {
		l.scalars[name] = l.pin()
		m.splatArgument(l.scalars[name].register, name, offset)
		offset += 4
	}
	frame := 0
	if r.flush {
		frame = 16
		m.flushDenormals()
	}
	r.body(l)
	m.jumpIfBelow(remaining, m.lanes(), "done")
	o.label("loop")
	l.emitBody()
	for i := range names {
		m.advance(gp(i), 4*m.lanes())
	}
	m.advance(remaining, -m.lanes())
	m.jumpUnlessBelow(remaining, m.lanes(), "loop")
	o.label("done")
	signature := r.parameters()
	if l.finish != nil {
		offset = (offset + 7) &^ 7 // results start on a multiple of 8 bytes
		l.finish(offset)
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

func (r routine) parameters() string {
	var groups []string
	add := func(names, goType string) {
		if names != "" {
			groups = append(groups, strings.Join(strings.Fields(names), ", ")+" "+goType)
		}
	}
	add(r.slices, "[]float32")
	add(r.floats, "float32")
	add(r.integers, "uint32")
	return "(" + strings.Join(groups, ", ") + ")"
}

// emitRoutines writes every routine, and their table.
func emitRoutines(o *output, m machine) {
	for _, r := range routines {
		r.emit(o, m)
	}
	o.stub("var routines%s = routines{\nlanes: %d,", m.name(), m.lanes())
	for _, r := range routines {
		o.stub("%s: %[1]s%s,", r.name, m.name())
	}
	o.stub("}\n")
}
