// An argument takes the resource or param of its name, as in: float* values
__global__ void run() {
}
