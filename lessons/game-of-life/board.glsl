// Two boards, numbered 0 and 1. A cell holds 1
// if it is alive, and 0 if it is dead.
layout(r32i) uniform iimage2DArray boards;
buffer Generation { int generation; };
uniform bool wrap;

// The board that holds generation g.
int boardOf(int g) {
    // TODO 3: let the two boards take turns.
    return 0;
}

bool onBoard(ivec2 p) {
    ivec2 size = imageSize(boards).xy;
    return p.x >= 0 && p.x < size.x &&
           p.y >= 0 && p.y < size.y;
}

// The cell at p in the present generation. p may
// be one step outside the board.
int cellAt(ivec2 p) {
    if (wrap) {
        ivec2 size = imageSize(boards).xy;
        // TODO 4: bring p back in from the
        // opposite edge.
    }
    if (!onBoard(p))
        return 0;
    int board = boardOf(generation);
    return imageLoad(boards, ivec3(p, board)).x;
}

void setCell(ivec2 p, int g, bool alive) {
    imageStore(boards, ivec3(p, boardOf(g)),
               ivec4(alive));
}
