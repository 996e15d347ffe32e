#include "products.h"

#include "base/memory.h"

#include <cusparse.h>

static void *device_copy(const void *from, int64_t count, size_t item_bytes) {
  void *memory = NULL;
  MUST(cudaMalloc(&memory, (size_t)count * item_bytes + 1));
  if (from) MUST(cudaMemcpy(memory, from, (size_t)count * item_bytes, cudaMemcpyHostToDevice));
  return memory;
}

static cudaDataType vendor_type(number_type type) { return type == FLOAT64 ? CUDA_R_64F : CUDA_R_32F; }

static void transpose(cusparseHandle_t handle, const vendor_matrix *from, vendor_matrix *to) {
  for (int type = FLOAT32; type <= FLOAT64; type++) {
    size_t bytes = 0;
    MUST(cusparseCsr2cscEx2_bufferSize(handle, from->outputs, from->inputs, from->entries, from->values[type],
                                       from->start, from->index, to->values[type], to->start, to->index,
                                       vendor_type(type), CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO,
                                       CUSPARSE_CSR2CSC_ALG1, &bytes));
    void *work = device_copy(NULL, (int64_t)bytes, 1);
    MUST(cusparseCsr2cscEx2(handle, from->outputs, from->inputs, from->entries, from->values[type], from->start,
                            from->index, to->values[type], to->start, to->index, vendor_type(type),
                            CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, work));
    MUST(cudaFree(work));
  }
}

static vendor_matrix on_card(vendor_matrix host) {
  return (vendor_matrix){host.outputs,
                         host.inputs,
                         host.entries,
                         device_copy(host.start, host.outputs + 1, sizeof(int32_t)),
                         device_copy(host.index, host.entries, sizeof(int32_t)),
                         {device_copy(host.values[FLOAT32], host.entries, sizeof(float)),
                          device_copy(host.values[FLOAT64], host.entries, sizeof(double))}};
}

void vendor_create(const vendor_matrix *rows, number_type given, const int32_t *place, int64_t columns,
                   vendor_matrix pair[2]) {
  number_type other = given == FLOAT32 ? FLOAT64 : FLOAT32;
  vendor_matrix host = *rows;
  host.inputs = columns;
  host.index = allocate(host.entries, sizeof *host.index);
  host.values[other] = allocate(host.entries, number_bytes(other));
  MUST(!host.index || !host.values[other]);
#pragma omp parallel for
  for (int64_t k = 0; k < host.entries; k++) {
    host.index[k] = place ? place[rows->index[k]] : rows->index[k];
    put((vectors){.data = host.values[other]}, k, other, get((vectors){.data = host.values[given]}, k, given));
  }
  pair[0] = on_card(host);
  pair[1] = on_card((vendor_matrix){.outputs = columns, .inputs = host.outputs, .entries = host.entries});
  free(host.index), free(host.values[other]);

  cusparseHandle_t handle = NULL;
  MUST(cusparseCreate(&handle));
  transpose(handle, &pair[0], &pair[1]);
  transpose(handle, &pair[1], &pair[0]); /* which sorts each row's new column numbers */
  MUST(cusparseDestroy(handle));
}

void vendor_destroy(vendor_matrix pair[2]) {
  for (int i = 0; i < 2; i++) {
    void *parts[] = {pair[i].start, pair[i].index, pair[i].values[FLOAT32], pair[i].values[FLOAT64]};
    for (size_t p = 0; p < sizeof parts / sizeof *parts; p++) MUST(cudaFree(parts[p]));
  }
}

typedef struct {
  cusparseHandle_t handle;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t in, out;
  cusparseDnMatDescr_t in_block, out_block;
  cudaDataType type;
  const void *one, *zero;
  int algorithm;
  void *work;
} vendor_call;

#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE
#define VECTOR_ARGUMENTS(c)                                                                                            \
  (c)->handle, PLAIN, (c)->one, (c)->matrix, (c)->in, (c)->zero, (c)->out, (c)->type, (c)->algorithm
#define BLOCK_ARGUMENTS(c)                                                                                             \
  (c)->handle, PLAIN, PLAIN, (c)->one, (c)->matrix, (c)->in_block, (c)->zero, (c)->out_block, (c)->type, (c)->algorithm

static void run_vector(void *call) {
  MUST(cusparseSpMV(VECTOR_ARGUMENTS((vendor_call *)call), ((vendor_call *)call)->work));
}
static void run_block(void *call) {
  MUST(cusparseSpMM(BLOCK_ARGUMENTS((vendor_call *)call), ((vendor_call *)call)->work));
}

static double time_algorithm(const vendor_matrix *a, number_type type, bool block, vendor_call call) {
  size_t bytes = 0;
  MUST(cusparseCreateCsr(&call.matrix, a->outputs, a->inputs, a->entries, a->start, a->index, a->values[type],
                         CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, call.type));
  MUST(block ? cusparseSpMM_bufferSize(BLOCK_ARGUMENTS(&call), &bytes)
             : cusparseSpMV_bufferSize(VECTOR_ARGUMENTS(&call), &bytes));
  call.work = device_copy(NULL, (int64_t)bytes, 1);
  MUST(block ? cusparseSpMM_preprocess(BLOCK_ARGUMENTS(&call), call.work)
             : cusparseSpMV_preprocess(VECTOR_ARGUMENTS(&call), call.work));
  double milliseconds = median_milliseconds(NULL, block ? run_block : run_vector, &call);
  MUST(cudaFree(call.work));
  MUST(cusparseDestroySpMat(call.matrix));
  return milliseconds;
}

double vendor_milliseconds(const vendor_matrix *a, number_type type, int columns, void *in, void *out) {
  static const float FLOATS[] = {0, 1};
  static const double DOUBLES[] = {0, 1};
  static const int ALGORITHMS[2][2] = {{CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2},
                                       {CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3}};
  vendor_call call = {.type = vendor_type(type)};
  call.zero = type == FLOAT64 ? (const void *)&DOUBLES[0] : &FLOATS[0];
  call.one = type == FLOAT64 ? (const void *)&DOUBLES[1] : &FLOATS[1];
  MUST(cusparseCreate(&call.handle));
  MUST(cusparseCreateDnVec(&call.in, a->inputs, in, call.type));
  MUST(cusparseCreateDnVec(&call.out, a->outputs, out, call.type));
  MUST(cusparseCreateDnMat(&call.in_block, a->inputs, columns, columns, in, call.type, CUSPARSE_ORDER_ROW));
  MUST(cusparseCreateDnMat(&call.out_block, a->outputs, columns, columns, out, call.type, CUSPARSE_ORDER_ROW));
  double best = INFINITY;
  for (int i = 0; i < 2; i++) {
    call.algorithm = ALGORITHMS[columns > 1][i];
    best = fmin(best, time_algorithm(a, type, columns > 1, call));
  }
  MUST(cusparseDestroyDnVec(call.in) || cusparseDestroyDnVec(call.out));
  MUST(cusparseDestroyDnMat(call.in_block) || cusparseDestroyDnMat(call.out_block));
  MUST(cusparseDestroy(call.handle));
  return best;
}
