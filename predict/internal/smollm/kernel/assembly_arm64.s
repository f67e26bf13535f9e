// NEON. Each function has a twin in plain.go.

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these instructions. Their arguments are register numbers, with the destination last.
#define ENCODE(op, m, n, d) WORD $((op) | (m)<<16 | (n)<<5 | (d))
#define LANE(i) (((i)&3)<<20 | ((i)>>2)<<11)

#define SXTL(n, d) ENCODE(0x0f08a400, 0, n, d)                  // d.8H = the lower half of n.16B
#define SXTL2(n, d) ENCODE(0x4f08a400, 0, n, d)                 // d.8H = its upper half
#define SMLAL(m, i, n, d) ENCODE(0x0f402000 | LANE(i), m, n, d)  // d.4S += the lower half of n.8H * m.H[i]
#define SMLAL2(m, i, n, d) ENCODE(0x4f402000 | LANE(i), m, n, d) // d.4S += its upper half * m.H[i]

// These work on four 32-bit lanes.
#define SCVTF4(n, d) ENCODE(0x4e21d800, 0, n, d)
#define FCVTNS4(n, d) ENCODE(0x4e21a800, 0, n, d)
#define FADD4(m, n, d) ENCODE(0x4e20d400, m, n, d)
#define FADDP4(m, n, d) ENCODE(0x6e20d400, m, n, d)
#define FMUL4(m, n, d) ENCODE(0x6e20dc00, m, n, d)
#define FMIN4(m, n, d) ENCODE(0x4ea0f400, m, n, d)
#define FMAX4(m, n, d) ENCODE(0x4e20f400, m, n, d)
#define FMINV4(n, d) ENCODE(0x6eb0f800, 0, n, d)
#define FMAXV4(n, d) ENCODE(0x6e30f800, 0, n, d)

#define ZERO4(a, b, c, d) \
	VMOVI $0, a.B16; \
	VMOVI $0, b.B16; \
	VMOVI $0, c.B16; \
	VMOVI $0, d.B16

// WIDEN loads two columns of a panel: the even one into V4 and V5, and the odd one into V6 and V7.
#define WIDEN \
	VLD2.P 32(R1), [V8.B16, V9.B16]; \
	SXTL(8, 4); \
	SXTL2(8, 5); \
	SXTL(9, 6); \
	SXTL2(9, 7)

// ADDCOLUMN adds the column in two registers from column, times x.H[i], to the four registers from sums.
#define ADDCOLUMN(x, i, column, sums) \
	SMLAL(x, i, column, sums); \
	SMLAL2(x, i, column, sums+1); \
	SMLAL(x, i, column+1, sums+2); \
	SMLAL2(x, i, column+1, sums+3)

// ADDCOLUMN4 does that for the vectors in V0 to V3, whose sums are V16 to V31.
#define ADDCOLUMN4(i, column) \
	ADDCOLUMN(0, i, column, 16); \
	ADDCOLUMN(1, i, column, 20); \
	ADDCOLUMN(2, i, column, 24); \
	ADDCOLUMN(3, i, column, 28)

#define SCALE(rows, sums) \
	SCVTF4(sums, sums); \
	FMUL4(rows, sums, sums); \
	FMUL4(0, sums, sums)

// FINISH scales the four registers from sums by their rows, in V4 to V7, and by the vector's scale, in V0.
#define FINISH(sums) \
	SCALE(4, sums); \
	SCALE(5, sums+1); \
	SCALE(6, sums+2); \
	SCALE(7, sums+3)

// func multiply1(out *tile, panel []int8, rowScales *tile, x []int16, scale float32)
TEXT ·multiply1(SB), NOSPLIT, $0-68
	MOVD out+0(FP), R0
	MOVD panel_base+8(FP), R1
	MOVD rowScales+32(FP), R2
	MOVD x_base+40(FP), R3
	MOVD x_len+48(FP), R4
	ZERO4(V16, V17, V18, V19)
	ZERO4(V20, V21, V22, V23) // the odd columns have sums of their own, so as not to wait for the even ones

loop:
	PRFM   2048(R1), PLDL1KEEP
	VLD1.P 8(R3), [V0.H4]
	WIDEN
	ADDCOLUMN(0, 0, 4, 16)
	ADDCOLUMN(0, 1, 6, 20)
	WIDEN
	ADDCOLUMN(0, 2, 4, 16)
	ADDCOLUMN(0, 3, 6, 20)
	SUBS   $4, R4
	BGT    loop

	VADD  V20.S4, V16.S4, V16.S4
	VADD  V21.S4, V17.S4, V17.S4
	VADD  V22.S4, V18.S4, V18.S4
	VADD  V23.S4, V19.S4, V19.S4
	VLD1  (R2), [V4.S4, V5.S4, V6.S4, V7.S4]
	FMOVS scale+64(FP), F0
	VDUP  V0.S[0], V0.S4
	FINISH(16)
	VST1  [V16.S4, V17.S4, V18.S4, V19.S4], (R0)
	RET

// func multiply4(out *[4]tile, panel []int8, rowScales *tile, x []int16, scales *[4]float32, ahead, pace int)
TEXT ·multiply4(SB), NOSPLIT, $0-88
	MOVD out+0(FP), R0
	MOVD panel_base+8(FP), R1
	MOVD rowScales+32(FP), R2
	MOVD x_base+40(FP), R3
	MOVD x_len+48(FP), R4
	MOVD scales+64(FP), R8
	MOVD ahead+72(FP), R9
	MOVD pace+80(FP), R10
	ADD  R1, R9
	LSR  $1, R4             // the bytes of one vector
	ADD  R4, R3, R5
	ADD  R4, R5, R6
	ADD  R4, R6, R7
	ZERO4(V16, V17, V18, V19)
	ZERO4(V20, V21, V22, V23)
	ZERO4(V24, V25, V26, V27)
	ZERO4(V28, V29, V30, V31)

loop:
	PRFM   (R9), PLDL1KEEP
	ADD    R10, R9
	VLD1.P 8(R3), [V0.H4]
	VLD1.P 8(R5), [V1.H4]
	VLD1.P 8(R6), [V2.H4]
	VLD1.P 8(R7), [V3.H4]
	WIDEN
	ADDCOLUMN4(0, 4)
	ADDCOLUMN4(1, 6)
	WIDEN
	ADDCOLUMN4(2, 4)
	ADDCOLUMN4(3, 6)
	SUBS   $8, R4
	BGT    loop

	VLD1    (R2), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1R.P 4(R8), [V0.S4]
	FINISH(16)
	VLD1R.P 4(R8), [V0.S4]
	FINISH(20)
	VLD1R.P 4(R8), [V0.S4]
	FINISH(24)
	VLD1R.P 4(R8), [V0.S4]
	FINISH(28)
	VST1.P  [V16.S4, V17.S4, V18.S4, V19.S4], 64(R0)
	VST1.P  [V20.S4, V21.S4, V22.S4, V23.S4], 64(R0)
	VST1.P  [V24.S4, V25.S4, V26.S4, V27.S4], 64(R0)
	VST1.P  [V28.S4, V29.S4, V30.S4, V31.S4], 64(R0)
	RET

// func bounds(x []float32) (low, high float32)
TEXT ·bounds(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R4
	VLD1 (R1), [V0.S4]
	VMOV V0.B16, V1.B16

loop:
	VLD1.P 32(R1), [V2.S4, V3.S4]
	FMIN4(2, 3, 4)
	FMAX4(2, 3, 5)
	FMIN4(4, 0, 0)
	FMAX4(5, 1, 1)
	SUBS   $8, R4
	BGT    loop

	FMINV4(0, 0)
	FMAXV4(1, 1)
	FMOVS F0, low+24(FP)
	FMOVS F1, high+28(FP)
	RET

// func round(out []int16, x []float32, factor float32)
TEXT ·round(SB), NOSPLIT, $0-52
	MOVD  out_base+0(FP), R0
	MOVD  x_base+24(FP), R1
	MOVD  x_len+32(FP), R4
	FMOVS factor+48(FP), F2
	VDUP  V2.S[0], V2.S4

loop:
	VLD1.P 32(R1), [V0.S4, V1.S4]
	FMUL4(2, 0, 0)
	FMUL4(2, 1, 1)
	FCVTNS4(0, 0)
	FCVTNS4(1, 1)
	VUZP1  V1.H8, V0.H8, V0.H8
	VST1.P [V0.H8], 16(R0)
	SUBS   $8, R4
	BGT    loop
	RET

// HORNER multiplies the series so far by r, in V1, and adds the next term.
#define HORNER(term, soFar, next) \
	VMOV  term.B16, next.B16; \
	VFMLA V1.S4, soFar.S4, next.S4

// func exp(x []float32, shift float32, terms *[10]float32) (sum float32)
TEXT ·exp(SB), NOSPLIT, $0-44
	MOVD    x_base+0(FP), R1
	MOVD    x_len+8(FP), R4
	MOVD    terms+32(FP), R2
	FMOVS   shift+24(FP), F15
	VDUP    V15.S[0], V15.S4
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD2R   (R2), [V24.S4, V25.S4]
	VMOVI   $0, V0.B16

loop:
	VLD1   (R1), [V1.S4]
	FADD4(15, 1, 1)
	FMAX4(16, 1, 1)
	FMIN4(17, 1, 1)
	FMUL4(18, 1, 2)
	FCVTNS4(2, 2)               // n
	SCVTF4(2, 3)
	VFMLS  V19.S4, V3.S4, V1.S4 // r
	HORNER(V21, V20, V3)
	HORNER(V22, V3, V4)
	HORNER(V23, V4, V3)
	HORNER(V24, V3, V4)
	HORNER(V25, V4, V3)
	HORNER(V25, V3, V4)
	VSHL   $23, V2.S4, V2.S4
	VADD   V2.S4, V4.S4, V4.S4  // adding n to the exponent multiplies by 2^n
	VST1.P [V4.S4], 16(R1)
	FADD4(4, 0, 0)
	SUBS   $4, R4
	BGT    loop

	FADDP4(0, 0, 0)
	FADDP4(0, 0, 0)
	FMOVS F0, sum+40(FP)
	RET

// UNPACK loads four words of an entry: their upper halves into V4, and their lower ones into V5. V15 is zero.
#define UNPACK \
	VLD1.P 16(R5), [V5.S4]; \
	VTRN2  V5.H8, V15.H8, V4.H8; \
	VTRN1  V5.H8, V15.H8, V5.H8

#define DOT(upper, lower) \
	UNPACK; \
	VFMLA upper.S4, V4.S4, V0.S4; \
	VFMLA lower.S4, V5.S4, V1.S4

// func score(out []float32, query *Head, entries []*Entry)
TEXT ·score(SB), NOSPLIT, $0-56
	MOVD   out_base+0(FP), R0
	MOVD   query+24(FP), R2
	MOVD   entries_base+32(FP), R1
	MOVD   entries_len+40(FP), R4
	VLD1.P 64(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1.P 64(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1.P 64(R2), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD1.P 64(R2), [V28.S4, V29.S4, V30.S4, V31.S4]
	VMOVI  $0, V15.B16

loop:
	MOVD.P  8(R1), R5
	ADD     $Entry_key, R5
	VMOVI   $0, V0.B16
	VMOVI   $0, V1.B16
	DOT(V16, V24)
	DOT(V17, V25)
	DOT(V18, V26)
	DOT(V19, V27)
	DOT(V20, V28)
	DOT(V21, V29)
	DOT(V22, V30)
	DOT(V23, V31)
	FADD4(1, 0, 0)
	FADDP4(0, 0, 0)
	FADDP4(0, 0, 0)
	FMOVS.P F0, 4(R0)
	SUBS    $1, R4
	BGT     loop
	RET

#define WEIGH(upper, lower) \
	UNPACK; \
	VFMLA V0.S4, V4.S4, upper.S4; \
	VFMLA V0.S4, V5.S4, lower.S4

// func mix(out *Head, weights []float32, entries []*Entry)
TEXT ·mix(SB), NOSPLIT, $0-56
	MOVD  out+0(FP), R0
	MOVD  weights_base+8(FP), R2
	MOVD  entries_base+32(FP), R1
	MOVD  entries_len+40(FP), R4
	VMOVI $0, V15.B16
	ZERO4(V16, V17, V18, V19)
	ZERO4(V20, V21, V22, V23)
	ZERO4(V24, V25, V26, V27)
	ZERO4(V28, V29, V30, V31)

loop:
	MOVD.P  8(R1), R5
	ADD     $Entry_value, R5
	VLD1R.P 4(R2), [V0.S4]
	WEIGH(V16, V24)
	WEIGH(V17, V25)
	WEIGH(V18, V26)
	WEIGH(V19, V27)
	WEIGH(V20, V28)
	WEIGH(V21, V29)
	WEIGH(V22, V30)
	WEIGH(V23, V31)
	SUBS    $1, R4
	BGT     loop

	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R0)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], 64(R0)
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], 64(R0)
	VST1.P [V28.S4, V29.S4, V30.S4, V31.S4], 64(R0)
	RET
