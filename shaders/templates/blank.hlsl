// Declare a resource by its name in the pipeline, as in: RWStructuredBuffer<float> values;

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
}
