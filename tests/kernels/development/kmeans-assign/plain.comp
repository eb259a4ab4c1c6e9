// Labels each point with the closest centroid, for any number of dimensions.
#version 450
layout(local_size_x = 128) in;
buffer Points { float points[]; };
buffer Centroids { float centroids[]; };
buffer Labels { uint labels[]; };
uniform int n, dims, clusters;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= n) return;
    float bestDistance = 1e30;
    int bestCluster = 0;
    for (int c = 0; c < clusters; c++) {
        float sum = 0.0;
        for (int d = 0; d < dims; d++) {
            float diff = points[i * dims + d] - centroids[c * dims + d];
            sum += diff * diff;
        }
        if (sqrt(sum) < bestDistance) {
            bestDistance = sqrt(sum);
            bestCluster = c;
        }
    }
    labels[i] = bestCluster;
}
