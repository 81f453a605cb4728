package weights

import (
	"errors"
	"fmt"
)

// resave is the advice for a sound file of PyTorch's that this package does not read.
const resave = "save the model's weights as safetensors"

// tensors reads the next pickle as a state dict, which maps names to tensors. The pickle only refers to the
// tensors' storages, by key; the file's format decides where their data is.
func (u *unpickler) tensors() (map[string]*tensor, error) {
	value, err := u.load()
	if err != nil {
		return nil, err
	}
	state, ok := value.(*dict)
	if !ok {
		return nil, errors.New("it holds no dictionary of tensors; " + resave)
	}
	tensors := map[string]*tensor{}
	for i := 0; i < len(state.keysAndValues); i += 2 {
		name, ok := state.keysAndValues[i].(string)
		if !ok {
			return nil, errors.New("its dictionary has a key that is not a name; " + resave)
		}
		t, ok := state.keysAndValues[i+1].(*tensor)
		if !ok {
			return nil, fmt.Errorf("its entry %q is not a tensor, so it is not a plain state dict; %s", name, resave)
		}
		tensors[name] = t
	}
	return tensors, nil
}

// findGlobal returns the Go value that emulates a Python global. A pickle that names any other is refused.
func findGlobal(module, name string) (any, error) {
	global := module + "." + name
	switch global {
	case "collections.OrderedDict":
		return constructor(newOrderedDict), nil
	case "torch._utils._rebuild_tensor_v2":
		return constructor(rebuildTensor), nil
	case "torch._utils._rebuild_parameter":
		return constructor(rebuildParameter), nil
	}
	for _, d := range dtypes {
		if global == "torch."+d.storageClass {
			return d, nil
		}
	}
	return nil, fmt.Errorf("its pickle names %q, which is no part of a plain state dict and is not run; %s",
		global, resave)
}

func newOrderedDict(args tuple) (any, error) {
	if len(args) > 0 {
		return nil, errors.New("its dictionary is in the form that Python 2 wrote; " + resave)
	}
	return &dict{}, nil
}

// rebuildTensor takes (storage, offset, shape, strides, requires_grad, backward_hooks) and, optionally, flags that
// change what the stored numbers mean, such as a pending negation.
func rebuildTensor(args tuple) (any, error) {
	if len(args) != 6 && len(args) != 7 {
		return nil, damaged("a tensor is described by %d values", len(args))
	}
	if len(args) == 7 && args[6] != nil {
		if flags, ok := args[6].(*dict); !ok || len(flags.keysAndValues) > 0 {
			return nil, errors.New("a tensor is a negated or conjugated view; " + resave)
		}
	}
	s, isStorage := args[0].(*storage)
	offset, isOffset := args[1].(int64)
	shape, isShape := dimensions(args[2])
	strides, isStrides := dimensions(args[3])
	if !isStorage || !isOffset || !isShape || !isStrides {
		return nil, damaged("the description of a tensor cannot be read")
	}
	return newTensor(s, offset, shape, strides)
}

// dimensions converts a tuple that has an integer for each dimension of a tensor.
func dimensions(value any) ([]int, bool) {
	items, ok := value.(tuple)
	if !ok || len(items) > maxDimensions {
		return nil, false
	}
	numbers := make([]int, len(items))
	for i, item := range items {
		number, ok := item.(int64)
		if !ok || int64(int(number)) != number {
			return nil, false
		}
		numbers[i] = int(number)
	}
	return numbers, true
}

// rebuildParameter takes (tensor, requires_grad, backward_hooks).
func rebuildParameter(args tuple) (any, error) {
	if len(args) == 3 {
		if t, ok := args[0].(*tensor); ok {
			return t, nil
		}
	}
	return nil, damaged("the description of a parameter cannot be read")
}

// storageOf takes ("storage", class, key, device, length). The stream format adds a sixth item, which is None
// unless the storage is a part of another, as only PyTorch before 1.0 allowed.
func (u *unpickler) storageOf(persistentID any) (any, error) {
	id, _ := persistentID.(tuple)
	if len(id) != 5 && len(id) != 6 {
		return nil, damaged("a storage is described by %d values", len(id))
	}
	if len(id) == 6 && id[5] != nil {
		return nil, errors.New("a storage is a view of another; " + resave)
	}
	tag, _ := id[0].(string)
	class, isClass := id[1].(*dtype)
	key, isKey := id[2].(string)
	length, isLength := id[4].(int64)
	const maxLength = 1 << 56 // keeps a size in bytes within an int64
	if tag != "storage" || !isClass || !isKey || !isLength || length < 0 || length > maxLength {
		return nil, damaged("the description of a storage cannot be read")
	}
	s, ok := u.storages[key]
	if !ok {
		s = &storage{dtype: class, length: length}
		u.storages[key] = s
	}
	if s.dtype != class || s.length != length {
		return nil, damaged("storage %q is described in two ways", key)
	}
	return s, nil
}
