// Softmax, with three loops over a row in each thread.
#version 450
layout(local_size_x = 64) in;
buffer Logits { float logits[]; };
buffer Probs { float probs[]; };
uniform int rows, cols;

void main() {
    int r = int(gl_GlobalInvocationID.x);
    if (r >= rows) return;
    float biggest = -1e30;
    for (int c = 0; c < cols; c++)
        biggest = max(biggest, logits[r * cols + c]);
    float total = 0.0;
    for (int c = 0; c < cols; c++) {
        probs[r * cols + c] = exp(logits[r * cols + c] - biggest);
        total += probs[r * cols + c];
    }
    for (int c = 0; c < cols; c++)
        probs[r * cols + c] /= total;
}
