#include "textflag.h"

TEXT ·addRowsNEON(SB), NOSPLIT, $0-56
	MOVD sum+0(FP), R0
	MOVD rows_base+8(FP), R1
	MOVD inputs_base+32(FP), R2
	MOVD inputs_len+40(FP), R3
	ADD  $64, R0, R4
	VLD1 (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1 (R4), [V4.S4, V5.S4, V6.S4, V7.S4]

row:
	CBZ     R3, done
	VLD1R.P 4(R2), [V8.S4]
	VLD1.P  64(R1), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1.P  64(R1), [V20.S4, V21.S4, V22.S4, V23.S4]
	VFMLA   V8.S4, V16.S4, V0.S4
	VFMLA   V8.S4, V17.S4, V1.S4
	VFMLA   V8.S4, V18.S4, V2.S4
	VFMLA   V8.S4, V19.S4, V3.S4
	VFMLA   V8.S4, V20.S4, V4.S4
	VFMLA   V8.S4, V21.S4, V5.S4
	VFMLA   V8.S4, V22.S4, V6.S4
	VFMLA   V8.S4, V23.S4, V7.S4
	SUB     $1, R3
	B       row

done:
	VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (R0)
	VST1 [V4.S4, V5.S4, V6.S4, V7.S4], (R4)
	RET
