// AVX2 and FMA. Each function has a twin in plain.go.

#include "go_asm.h"
#include "textflag.h"

// How many bytes ahead the weights are asked for. The processor's own prefetching stops at each page's end.
#define AHEAD 2048

// WIDEN loads two columns of a panel: rows 0-7 into Y8, and rows 8-15 into Y9.
#define WIDEN(offset) \
	VPMOVSXBW offset(SI), Y8; \
	VPMOVSXBW offset+16(SI), Y9

// ADDPAIR adds those columns, times a vector's two numbers, to that vector's sums.
#define ADDPAIR(pair, low, high) \
	VPBROADCASTD pair, Y10; \
	VPMADDWD     Y8, Y10, Y11; \
	VPMADDWD     Y9, Y10, Y12; \
	VPADDD       Y11, low, low; \
	VPADDD       Y12, high, high

// FINISH scales a vector's sums by their rows, at (BX), and by the vector's own scale.
#define FINISH(scale, low, high, offset) \
	VBROADCASTSS scale, Y10; \
	VCVTDQ2PS    low, low; \
	VCVTDQ2PS    high, high; \
	VMULPS       (BX), low, low; \
	VMULPS       32(BX), high, high; \
	VMULPS       Y10, low, low; \
	VMULPS       Y10, high, high; \
	VMOVUPS      low, offset(DI); \
	VMOVUPS      high, offset+32(DI)

#define ZERO4(a, b, c, d) \
	VPXOR a, a, a; \
	VPXOR b, b, b; \
	VPXOR c, c, c; \
	VPXOR d, d, d

// REDUCE folds the eight lanes of y, whose lower half is x, into its first.
#define REDUCE(op, y, x, spare) \
	VEXTRACTF128 $1, y, spare; \
	op           spare, x, x; \
	VMOVHLPS     x, x, spare; \
	op           spare, x, x; \
	VMOVSHDUP    x, spare; \
	op           spare, x, x

// func multiply1(out *tile, panel []int8, rowScales *tile, x []int16, scale float32)
TEXT ·multiply1(SB), NOSPLIT, $0-68
	MOVQ  out+0(FP), DI
	MOVQ  panel_base+8(FP), SI
	MOVQ  rowScales+32(FP), BX
	MOVQ  x_base+40(FP), DX
	MOVQ  x_len+48(FP), CX
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1

	PCALIGN $32
loop:
	PREFETCHT0 AHEAD(SI)
	WIDEN(0)
	ADDPAIR((DX), Y0, Y1)
	WIDEN(32)
	ADDPAIR(4(DX), Y0, Y1)
	ADDQ       $64, SI
	ADDQ       $8, DX
	SUBQ       $4, CX
	JG         loop

	FINISH(scale+64(FP), Y0, Y1, 0)
	VZEROUPPER
	RET

// func multiply4(out *[4]tile, panel []int8, rowScales *tile, x []int16, scales *[4]float32, ahead, pace int)
TEXT ·multiply4(SB), NOSPLIT, $0-88
	MOVQ out+0(FP), DI
	MOVQ panel_base+8(FP), SI
	MOVQ rowScales+32(FP), BX
	MOVQ x_base+40(FP), DX
	MOVQ x_len+48(FP), CX
	MOVQ scales+64(FP), AX
	MOVQ ahead+72(FP), R12
	MOVQ pace+80(FP), R13
	ADDQ SI, R12
	SHRQ $1, CX            // the bytes of one vector
	LEAQ (DX)(CX*1), R8
	LEAQ (R8)(CX*1), R9
	LEAQ (R9)(CX*1), R10
	XORQ R11, R11
	ZERO4(Y0, Y1, Y2, Y3)
	ZERO4(Y4, Y5, Y6, Y7)

	PCALIGN $32
loop:
	PREFETCHT0 (R12)
	ADDQ       R13, R12
	WIDEN(0)
	ADDPAIR((DX)(R11*1), Y0, Y1)
	ADDPAIR((R8)(R11*1), Y2, Y3)
	ADDPAIR((R9)(R11*1), Y4, Y5)
	ADDPAIR((R10)(R11*1), Y6, Y7)
	WIDEN(32)
	ADDPAIR(4(DX)(R11*1), Y0, Y1)
	ADDPAIR(4(R8)(R11*1), Y2, Y3)
	ADDPAIR(4(R9)(R11*1), Y4, Y5)
	ADDPAIR(4(R10)(R11*1), Y6, Y7)
	ADDQ       $64, SI
	ADDQ       $8, R11
	CMPQ       R11, CX
	JL         loop

	FINISH((AX), Y0, Y1, 0)
	FINISH(4(AX), Y2, Y3, 64)
	FINISH(8(AX), Y4, Y5, 128)
	FINISH(12(AX), Y6, Y7, 192)
	VZEROUPPER
	RET

// func bounds(x []float32) (low, high float32)
TEXT ·bounds(SB), NOSPLIT, $0-32
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	VMOVUPS (SI), Y0
	VMOVAPS Y0, Y1

loop:
	VMOVUPS (SI), Y2
	VMINPS  32(SI), Y2, Y3
	VMAXPS  32(SI), Y2, Y2
	VMINPS  Y3, Y0, Y0
	VMAXPS  Y2, Y1, Y1
	ADDQ    $64, SI
	SUBQ    $16, CX
	JG      loop

	REDUCE(VMINPS, Y0, X0, X2)
	REDUCE(VMAXPS, Y1, X1, X2)
	VZEROUPPER
	MOVSS X0, low+24(FP)
	MOVSS X1, high+28(FP)
	RET

// func round(out []int16, x []float32, factor float32)
TEXT ·round(SB), NOSPLIT, $0-52
	MOVQ         out_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS factor+48(FP), Y2

loop:
	VMULPS    (SI), Y2, Y0
	VMULPS    32(SI), Y2, Y1
	VCVTPS2DQ Y0, Y0
	VCVTPS2DQ Y1, Y1
	VPACKSSDW Y1, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0 // packing interleaves the registers' halves
	VMOVDQU   Y0, (DI)
	ADDQ      $64, SI
	ADDQ      $32, DI
	SUBQ      $16, CX
	JG        loop

	VZEROUPPER
	RET

// func exp(x []float32, shift float32, terms *[10]float32) (sum float32)
TEXT ·exp(SB), NOSPLIT, $0-44
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         terms+32(FP), AX
	VBROADCASTSS shift+24(FP), Y4
	VBROADCASTSS (AX), Y5
	VBROADCASTSS 4(AX), Y6
	VBROADCASTSS 8(AX), Y7
	VBROADCASTSS 12(AX), Y8
	VBROADCASTSS 16(AX), Y9
	VBROADCASTSS 20(AX), Y10
	VBROADCASTSS 24(AX), Y11
	VBROADCASTSS 28(AX), Y12
	VBROADCASTSS 32(AX), Y13
	VBROADCASTSS 36(AX), Y14
	VPXOR        Y0, Y0, Y0

loop:
	VADDPS       (SI), Y4, Y1
	VMAXPS       Y5, Y1, Y1
	VMINPS       Y6, Y1, Y1
	VMULPS       Y7, Y1, Y2
	VCVTPS2DQ    Y2, Y2       // n
	VCVTDQ2PS    Y2, Y3
	VFNMADD231PS Y8, Y3, Y1   // r
	VMOVAPS      Y9, Y3
	VFMADD213PS  Y10, Y1, Y3
	VFMADD213PS  Y11, Y1, Y3
	VFMADD213PS  Y12, Y1, Y3
	VFMADD213PS  Y13, Y1, Y3
	VFMADD213PS  Y14, Y1, Y3
	VFMADD213PS  Y14, Y1, Y3
	VPSLLD       $23, Y2, Y2
	VPADDD       Y2, Y3, Y3   // adding n to the exponent multiplies by 2^n
	VMOVUPS      Y3, (SI)
	VADDPS       Y3, Y0, Y0
	ADDQ         $32, SI
	SUBQ         $8, CX
	JG           loop

	REDUCE(VADDPS, Y0, X0, X1)
	VZEROUPPER
	MOVSS X0, sum+40(FP)
	RET

// UPPERMASK fills Y14 with the mask of a word's upper half.
#define UPPERMASK \
	VPCMPEQD Y14, Y14, Y14; \
	VPSLLD   $16, Y14, Y14

// UNPACK loads eight words of an entry: their upper halves into Y8, and their lower ones into Y9.
#define UNPACK(offset) \
	VMOVDQU offset(AX), Y9; \
	VPAND   Y14, Y9, Y8; \
	VPSLLD  $16, Y9, Y9

#define DOT(offset, upper, lower) \
	UNPACK(Entry_key+offset); \
	VFMADD231PS upper, Y8, Y10; \
	VFMADD231PS lower, Y9, Y11

// func score(out []float32, query *Head, entries []*Entry)
TEXT ·score(SB), NOSPLIT, $0-56
	MOVQ    out_base+0(FP), DI
	MOVQ    query+24(FP), BX
	MOVQ    entries_base+32(FP), SI
	MOVQ    entries_len+40(FP), CX
	VMOVUPS (BX), Y0
	VMOVUPS 32(BX), Y1
	VMOVUPS 64(BX), Y2
	VMOVUPS 96(BX), Y3
	VMOVUPS 128(BX), Y4
	VMOVUPS 160(BX), Y5
	VMOVUPS 192(BX), Y6
	VMOVUPS 224(BX), Y7
	UPPERMASK

loop:
	CMPQ       CX, $8
	JLE        near
	MOVQ       64(SI), AX             // entries lie apart, so ask for the eighth from here
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	PREFETCHT0 192(AX)

near:
	MOVQ   (SI), AX
	UNPACK(Entry_key)
	VMULPS Y0, Y8, Y10
	VMULPS Y4, Y9, Y11
	DOT(32, Y1, Y5)
	DOT(64, Y2, Y6)
	DOT(96, Y3, Y7)
	VADDPS Y11, Y10, Y10
	REDUCE(VADDPS, Y10, X10, X11)
	VMOVSS X10, (DI)
	ADDQ   $8, SI
	ADDQ   $4, DI
	DECQ   CX
	JG     loop

	VZEROUPPER
	RET

#define WEIGH(offset, upper, lower) \
	UNPACK(Entry_value+offset); \
	VFMADD231PS Y10, Y8, upper; \
	VFMADD231PS Y10, Y9, lower

// func mix(out *Head, weights []float32, entries []*Entry)
TEXT ·mix(SB), NOSPLIT, $0-56
	MOVQ out+0(FP), DI
	MOVQ weights_base+8(FP), BX
	MOVQ entries_base+32(FP), SI
	MOVQ entries_len+40(FP), CX
	ZERO4(Y0, Y1, Y2, Y3)
	ZERO4(Y4, Y5, Y6, Y7)
	UPPERMASK

loop:
	MOVQ         (SI), AX
	VBROADCASTSS (BX), Y10
	WEIGH(0, Y0, Y4)
	WEIGH(32, Y1, Y5)
	WEIGH(64, Y2, Y6)
	WEIGH(96, Y3, Y7)
	ADDQ         $8, SI
	ADDQ         $4, BX
	DECQ         CX
	JG           loop

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VMOVUPS Y4, 128(DI)
	VMOVUPS Y5, 160(DI)
	VMOVUPS Y6, 192(DI)
	VMOVUPS Y7, 224(DI)
	VZEROUPPER
	RET
