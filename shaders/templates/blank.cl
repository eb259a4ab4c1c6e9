// An argument takes the resource or param of its name, as in: global float* values
kernel void run() {
}
