// Keeps a sorted list of the eight largest scores while walking along a row.
#version 450
layout(local_size_x = 64) in;
readonly buffer Scores { float scores[]; };
writeonly buffer Best { float best[]; };
uniform int rows, columns;

void main() {
    int row = int(gl_GlobalInvocationID.x);
    if (row >= rows) return;
    float top[8];
    for (int i = 0; i < 8; i++) top[i] = -1.0;
    for (int c = 0; c < columns; c++) {
        float s = scores[row * columns + c];
        if (s <= top[7]) continue;
        int place = 7;
        while (place > 0 && top[place - 1] < s) {
            top[place] = top[place - 1];
            place--;
        }
        top[place] = s;
    }
    for (int i = 0; i < 8; i++) best[row * 8 + i] = top[i];
}
