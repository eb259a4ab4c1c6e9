// One step of a bitonic sort; the lower thread of each pair does the swap.
#version 450
layout(local_size_x = 256) in;
buffer Keys { uint keys[]; };
uniform uint k, j;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint partner = i ^ j;
    if (partner > i) {
        bool ascending = (i & k) == 0;
        if ((keys[i] > keys[partner]) == ascending) {
            uint temp = keys[i];
            keys[i] = keys[partner];
            keys[partner] = temp;
        }
    }
}
