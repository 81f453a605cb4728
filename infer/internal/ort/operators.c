// The custom operators of the domain nmtx. They only carry each call to Go, where package fused computes it.

#include "api.h"
#include "_cgo_export.h"

_Thread_local uintptr_t current_run;

typedef struct {
	OrtCustomOp base;
	const char *name, *number_attribute;
	size_t outputs;
	ONNXTensorElementDataType types[max_ports];
} custom_op;

#define SELF(op) ((const custom_op *)(op))

// A kernel is only the number that its node has in the Go program.
static OrtStatus *ORT_API_CALL create(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info,
                                      void **kernel) {
	int64_t number;
	TRY(api->KernelInfoGetAttribute_int64(info, SELF(op)->number_attribute, &number));
	*kernel = (void *)(intptr_t)number;
	return NULL;
}

static void ORT_API_CALL destroy(void *kernel) {}

static OrtStatus *ORT_API_CALL compute(void *kernel, OrtKernelContext *context) {
	tensor_info inputs[max_ports];
	size_t count;
	TRY(ort_api->KernelContext_GetInputCount(context, &count));
	if (!current_run || count > max_ports)
		return ort_api->CreateStatus(ORT_FAIL, "a node of the domain nmtx is not bound");
	for (size_t i = 0; i < count; i++) {
		const OrtValue *value;
		inputs[i] = (tensor_info){0};
		TRY(ort_api->KernelContext_GetInput(context, i, &value));
		if (value) TRY(describe_tensor((OrtValue *)value, &inputs[i]));
	}
	if (computeOperator(current_run, (intptr_t)kernel, context, inputs, count)) return NULL;
	return ort_api->CreateStatus(ORT_FAIL, "an operator of nmtx failed"); // Go keeps the cause
}

static const char *ORT_API_CALL name(const OrtCustomOp *op) { return SELF(op)->name; }
static const char *ORT_API_CALL provider(const OrtCustomOp *op) { return NULL; } // the CPU
static size_t ORT_API_CALL input_count(const OrtCustomOp *op) { return max_ports; }
static size_t ORT_API_CALL output_count(const OrtCustomOp *op) { return SELF(op)->outputs; }
static OrtMemType ORT_API_CALL memory_type(const OrtCustomOp *op, size_t i) { return OrtMemTypeDefault; }

// Go checks the inputs, so the runtime lets any type pass.
static ONNXTensorElementDataType ORT_API_CALL input_type(const OrtCustomOp *op, size_t i) {
	return ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
}

static ONNXTensorElementDataType ORT_API_CALL output_type(const OrtCustomOp *op, size_t i) {
	return SELF(op)->types[i];
}

static OrtCustomOpInputOutputCharacteristic ORT_API_CALL optional(const OrtCustomOp *op, size_t i) {
	return INPUT_OUTPUT_OPTIONAL;
}

OrtStatus *new_domain(const char *name, OrtCustomOpDomain **domain) {
	return ort_api->CreateCustomOpDomain(name, domain);
}

OrtStatus *declare_operator(OrtCustomOpDomain *domain, const char *op_name, const char *number_attribute,
                            const ONNXTensorElementDataType *types, size_t outputs) {
	custom_op *op = malloc(sizeof *op);
	if (!op) return ort_api->CreateStatus(ORT_FAIL, "out of memory");
	*op = (custom_op){
		.base = {
			.version = 16, // the first in which a kernel can return an error, and the last without shape inference
			.CreateKernelV2 = create,
			.KernelComputeV2 = compute,
			.KernelDestroy = destroy,
			.GetName = name,
			.GetExecutionProviderType = provider,
			.GetInputTypeCount = input_count,
			.GetInputType = input_type,
			.GetInputCharacteristic = optional,
			.GetInputMemoryType = memory_type,
			.GetOutputTypeCount = output_count,
			.GetOutputType = output_type,
			.GetOutputCharacteristic = optional,
		},
		.name = op_name,
		.number_attribute = number_attribute,
		.outputs = outputs,
	};
	memcpy(op->types, types, outputs * sizeof *types);
	return ort_api->CustomOpDomain_Add(domain, &op->base);
}

OrtStatus *make_output(OrtKernelContext *context, size_t index, tensor_info *info) {
	OrtValue *value;
	TRY(ort_api->KernelContext_GetOutput(context, index, info->dims, info->rank, &value));
	if (!value) return ort_api->CreateStatus(ORT_FAIL, "the node has no such output");
	return ort_api->GetTensorMutableData(value, &info->data);
}
