// Stands for the reader's own program.

int main(void) { return 0; }
