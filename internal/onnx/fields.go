package onnx

// The numbers of the fields of ModelProto.
const (
	modelIRVersion = 1
	modelProducer  = 2
	modelGraph     = 7
	modelOpset     = 8
	modelMetadata  = 14
	modelFunction  = 25
)

// The numbers of the fields of FunctionProto.
const (
	functionName      = 1
	functionInput     = 4
	functionOutput    = 5
	functionAttribute = 6
	functionNode      = 7
	functionOpset     = 9
	functionDomain    = 10
)

// The numbers of the fields of OperatorSetIdProto.
const (
	opsetDomain  = 1
	opsetVersion = 2
)

// The numbers of the fields of StringStringEntryProto.
const (
	entryKey   = 1
	entryValue = 2
)

// The numbers of the fields of GraphProto.
const (
	graphNode        = 1
	graphName        = 2
	graphInitializer = 5
	graphInput       = 11
	graphOutput      = 12
	graphValue       = 13
)

// The numbers of the fields of NodeProto.
const (
	nodeInput     = 1
	nodeOutput    = 2
	nodeName      = 3
	nodeOp        = 4
	nodeAttribute = 5
	nodeDomain    = 7
)

// The numbers of the fields of AttributeProto.
const (
	attrName   = 1
	attrFloat  = 2
	attrInt    = 3
	attrString = 4
	attrTensor = 5
	attrGraph  = 6
	attrInts   = 8
	attrType   = 20
)

// The numbers of the fields of TensorProto.
const (
	tensorDims = 1
	tensorType = 2
	tensorName = 8
	tensorData = 9
	tensorDoc  = 12
)

// The numbers of the fields of ValueInfoProto.
const (
	portName = 1
	portType = 2
)

// The numbers of the fields of TypeProto, and the messages within it.
const (
	typeTensor  = 1
	typeElement = 1
	typeShape   = 2
	shapeDim    = 1
	dimValue    = 1
	dimName     = 2
)

// The values of AttributeProto.type.
const (
	kindFloat  = 1
	kindInt    = 2
	kindString = 3
	kindTensor = 4
	kindGraph  = 5
	kindInts   = 7
)
