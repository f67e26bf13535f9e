#include "textflag.h"

#define ROW(input, row, a, b, c, d) \
	VBROADCASTSS input(SI), Y8;       \
	VFMADD231PS  (row+0)(DX), Y8, a;  \
	VFMADD231PS  (row+32)(DX), Y8, b; \
	VFMADD231PS  (row+64)(DX), Y8, c; \
	VFMADD231PS  (row+96)(DX), Y8, d

#define FINISH(even, odd, at) \
	VADDPS  odd, even, even; \
	VMAXPS  Y8, even, even;  \
	VMOVUPS even, at(DI)

// Even and odd rows have their own sums, so that neither waits for the other.
TEXT ·feedFMA(SB), NOSPLIT, $0-68
	MOVQ    to+0(FP), DI
	MOVQ    start+8(FP), AX
	MOVQ    rows_base+16(FP), DX
	MOVQ    inputs_base+40(FP), SI
	MOVQ    inputs_len+48(FP), CX
	VMOVUPS 0(AX), Y0
	VMOVUPS 32(AX), Y1
	VMOVUPS 64(AX), Y2
	VMOVUPS 96(AX), Y3
	VXORPS  Y4, Y4, Y4
	VXORPS  Y5, Y5, Y5
	VXORPS  Y6, Y6, Y6
	VXORPS  Y7, Y7, Y7

pair:
	CMPQ CX, $2
	JLT  odd
	ROW(0, 0, Y0, Y1, Y2, Y3)
	ROW(4, 128, Y4, Y5, Y6, Y7)
	ADDQ $8, SI
	ADDQ $256, DX
	SUBQ $2, CX
	JMP  pair

odd:
	TESTQ CX, CX
	JZ    done
	ROW(0, 0, Y0, Y1, Y2, Y3)

done:
	VBROADCASTSS floor+64(FP), Y8
	FINISH(Y0, Y4, 0)
	FINISH(Y1, Y5, 32)
	FINISH(Y2, Y6, 64)
	FINISH(Y3, Y7, 96)
	VZEROUPPER
	RET

#define SPREAD(blame, at) \
	VMOVUPS     at(DX), Y4;    \
	VFMADD231PS blame, Y8, Y4; \
	VMOVUPS     Y4, at(DX)

TEXT ·spreadFMA(SB), NOSPLIT, $0-56
	MOVQ    rows_base+0(FP), DX
	MOVQ    inputs_base+24(FP), SI
	MOVQ    inputs_len+32(FP), CX
	MOVQ    blame+48(FP), AX
	VMOVUPS 0(AX), Y0
	VMOVUPS 32(AX), Y1
	VMOVUPS 64(AX), Y2
	VMOVUPS 96(AX), Y3

row:
	TESTQ        CX, CX
	JZ           done
	VBROADCASTSS (SI), Y8
	SPREAD(Y0, 0)
	SPREAD(Y1, 32)
	SPREAD(Y2, 64)
	SPREAD(Y3, 96)
	ADDQ         $4, SI
	ADDQ         $128, DX
	DECQ         CX
	JMP          row

done:
	VZEROUPPER
	RET
