#include <stdio.h>
int main(void) { return puts("Trapped!") < 0; }
