// Models of the FPGA cells that make clocks and send video, in the modes that the shells use. They have no delays.
//
// The simulator has one clock, which it puts on the board's clock pin. It stands for the PLL's fastest output, so a PLL
// passes it on. LUDOGATE_SIMULATED_HZ is the frequency that the monitor takes it to have, and a PLL stops the simulation
// unless its dividers make just that from LUDOGATE_BOARD_HZ. Yosys reads this file only for the cells' ports.

// What all PLLs share. The frequencies are in Hz, and the limits are those of icepll, ecppll and gowin_pll.
module ludogate_pll_model #(
    parameter real DETECTOR = 0.0, LOWEST_DETECTOR = 0.0,
    parameter real VCO = 0.0, LOWEST_VCO = 0.0, HIGHEST_VCO = 0.0,
    parameter real OUTPUT = 0.0,
    parameter IS_MODELLED = 1
) (
    input  wire reference,
    input  wire runs,
    output wire out,
    output wire lock
);
`ifndef YOSYS
  initial begin
    if (!IS_MODELLED) begin
      $display("%%Error: the PLL is in a mode that is not modelled");
      $stop;
    end
    if (DETECTOR < LOWEST_DETECTOR || VCO < LOWEST_VCO || VCO > HIGHEST_VCO) begin
      $display("%%Error: the PLL is out of its range, with %.2f MHz at its detector and %.2f at its VCO", DETECTOR / 1e6, VCO / 1e6);
      $stop;
    end
    if (OUTPUT < `LUDOGATE_SIMULATED_HZ - 1.0 || OUTPUT > `LUDOGATE_SIMULATED_HZ + 1.0) begin
      $display("%%Error: the PLL makes %.3f MHz, not %.3f", OUTPUT / 1e6, `LUDOGATE_SIMULATED_HZ / 1e6);
      $stop;
    end
  end
`endif
  reg [6:0] settling = 7'd0;
  always @(posedge reference) if (!lock) settling <= runs ? settling + 7'd1 : 7'd0;
  assign lock = settling[6];
  assign out  = reference;
endmodule

// One period for every DIVISOR of its input.
module ludogate_divider_model #(parameter integer DIVISOR = 2) (input wire in, input wire runs, output reg out = 1'b0);
  integer count = 0;
  always @(posedge in) begin
    count <= runs && count < DIVISOR - 1 ? count + 1 : 0;
    out   <= runs && count < DIVISOR / 2;
  end
endmodule

// Lattice iCE40.

module SB_PLL40_CORE #(
    parameter FEEDBACK_PATH = "SIMPLE", PLLOUT_SELECT = "GENCLK",
    parameter DELAY_ADJUSTMENT_MODE_FEEDBACK = "FIXED", DELAY_ADJUSTMENT_MODE_RELATIVE = "FIXED",
    parameter SHIFTREG_DIV_MODE = 0, FDA_FEEDBACK = 0, FDA_RELATIVE = 0, ENABLE_ICEGATE = 0, TEST_MODE = 0,
    parameter DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0
) (
    input  wire       REFERENCECLK, RESETB, BYPASS, EXTFEEDBACK, LATCHINPUTVALUE, SDI, SCLK,
    input  wire [7:0] DYNAMICDELAY,
    output wire       PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
  ludogate_pll_model #(
      .DETECTOR(`LUDOGATE_BOARD_HZ / (DIVR + 1)), .LOWEST_DETECTOR(10e6),
      .VCO(`LUDOGATE_BOARD_HZ * (DIVF + 1) / (DIVR + 1)), .LOWEST_VCO(533e6), .HIGHEST_VCO(1066e6),
      .OUTPUT(`LUDOGATE_BOARD_HZ * (DIVF + 1) / (DIVR + 1) / (1 << DIVQ)),
      .IS_MODELLED(FEEDBACK_PATH == "SIMPLE" && PLLOUT_SELECT == "GENCLK" && TEST_MODE == 0)
  ) model (.reference(REFERENCECLK), .runs(RESETB && !BYPASS), .out(PLLOUTGLOBAL), .lock(LOCK));
  assign {PLLOUTCORE, SDO} = {PLLOUTGLOBAL, 1'b0};
endmodule

module SB_PLL40_PAD #(
    parameter FEEDBACK_PATH = "SIMPLE", PLLOUT_SELECT = "GENCLK",
    parameter DELAY_ADJUSTMENT_MODE_FEEDBACK = "FIXED", DELAY_ADJUSTMENT_MODE_RELATIVE = "FIXED",
    parameter SHIFTREG_DIV_MODE = 0, FDA_FEEDBACK = 0, FDA_RELATIVE = 0, ENABLE_ICEGATE = 0, TEST_MODE = 0,
    parameter DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0
) (
    input  wire       PACKAGEPIN, RESETB, BYPASS, EXTFEEDBACK, LATCHINPUTVALUE, SDI, SCLK,
    input  wire [7:0] DYNAMICDELAY,
    output wire       PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
  SB_PLL40_CORE #(
      .FEEDBACK_PATH(FEEDBACK_PATH), .PLLOUT_SELECT(PLLOUT_SELECT), .TEST_MODE(TEST_MODE), .DIVR(DIVR), .DIVF(DIVF), .DIVQ(DIVQ)
  ) core (
      .REFERENCECLK(PACKAGEPIN), .RESETB(RESETB), .BYPASS(BYPASS), .EXTFEEDBACK(EXTFEEDBACK),
      .LATCHINPUTVALUE(LATCHINPUTVALUE), .SDI(SDI), .SCLK(SCLK), .DYNAMICDELAY(DYNAMICDELAY),
      .PLLOUTCORE(PLLOUTCORE), .PLLOUTGLOBAL(PLLOUTGLOBAL), .LOCK(LOCK), .SDO(SDO)
  );
endmodule

// As an output that is always on. Bits 3 and 2 of the type choose: both edges, a register, no register, or an inverting one.
module SB_IO #(parameter [5:0] PIN_TYPE = 6'd0) (output wire PACKAGE_PIN, input wire OUTPUT_CLK, D_OUT_0, D_OUT_1);
  reg rising = 1'b0, falling = 1'b0;
  always @(posedge OUTPUT_CLK) rising <= D_OUT_0;
  always @(negedge OUTPUT_CLK) falling <= D_OUT_1;
  wire [3:0] choices = {!rising, D_OUT_0, rising, OUTPUT_CLK ? rising : falling};
  assign PACKAGE_PIN = PIN_TYPE[5:4] == 2'b01 && choices[PIN_TYPE[3:2]];
endmodule

// Lattice ECP5.

// CLKOP closes the loop, CLKOS is the fastest output, and CLKOS2 is a whole fraction of that.
module EHXPLLL #(
    parameter PLLRST_ENA = "", INTFB_WAKE = "", STDBY_ENABLE = "", DPHASE_SOURCE = "", FEEDBK_PATH = "CLKOP",
    parameter OUTDIVIDER_MUXA = "", OUTDIVIDER_MUXB = "", OUTDIVIDER_MUXC = "", OUTDIVIDER_MUXD = "",
    parameter CLKI_DIV = 1, CLKFB_DIV = 1,
    parameter CLKOP_ENABLE = "ENABLED", CLKOP_DIV = 8, CLKOP_CPHASE = 0, CLKOP_FPHASE = 0,
    parameter CLKOS_ENABLE = "DISABLED", CLKOS_DIV = 8, CLKOS_CPHASE = 0, CLKOS_FPHASE = 0,
    parameter CLKOS2_ENABLE = "DISABLED", CLKOS2_DIV = 8, CLKOS2_CPHASE = 0, CLKOS2_FPHASE = 0
) (
    input  wire CLKI, CLKFB, RST, STDBY, PLLWAKESYNC, ENCLKOP, PHASESEL0, PHASESEL1, PHASEDIR, PHASESTEP, PHASELOADREG,
    output wire CLKOP, CLKOS, CLKOS2, LOCK
);
  ludogate_pll_model #(
      .DETECTOR(`LUDOGATE_BOARD_HZ / CLKI_DIV), .LOWEST_DETECTOR(3.125e6),
      .VCO(`LUDOGATE_BOARD_HZ * CLKFB_DIV * CLKOP_DIV / CLKI_DIV), .LOWEST_VCO(400e6), .HIGHEST_VCO(800e6),
      .OUTPUT(`LUDOGATE_BOARD_HZ * CLKFB_DIV * CLKOP_DIV / CLKI_DIV / CLKOS_DIV),
      .IS_MODELLED(FEEDBK_PATH == "CLKOP" && CLKOS2_DIV % CLKOS_DIV == 0 &&
                   CLKOP_ENABLE == "ENABLED" && CLKOS_ENABLE == "ENABLED" && CLKOS2_ENABLE == "ENABLED")
  ) model (.reference(CLKI), .runs(!RST && !STDBY && CLKFB == CLKOP), .out(CLKOS), .lock(LOCK));
  // Its rate is of no use here, but it must be seen to come back.
  ludogate_divider_model #(.DIVISOR(32)) loop (.in(CLKI), .runs(!LOCK), .out(CLKOP));
  ludogate_divider_model #(.DIVISOR(CLKOS2_DIV / CLKOS_DIV)) second (.in(CLKI), .runs(1'b1), .out(CLKOS2));
endmodule

// Takes two bits at a rising edge, and sends D0 in the high half of the clock and then D1 in the low half.
module ODDRX1F (input wire SCLK, RST, D0, D1, output wire Q);
  reg first = 1'b0, second = 1'b0;
  always @(posedge SCLK) {first, second} <= RST ? 2'b00 : {D0, D1};
  assign Q = SCLK ? first : second;
endmodule

// Gowin.

module rPLL #(parameter DEVICE = "", FCLKIN = "", IDIV_SEL = 0, FBDIV_SEL = 0, ODIV_SEL = 8) (
    input  wire       CLKIN, CLKFB, RESET, RESET_P,
    input  wire [5:0] FBDSEL, IDSEL, ODSEL,
    input  wire [3:0] PSDA, DUTYDA, FDLY,
    output wire       CLKOUT, LOCK, CLKOUTP, CLKOUTD, CLKOUTD3
);
  ludogate_pll_model #(
      .DETECTOR(`LUDOGATE_BOARD_HZ / (IDIV_SEL + 1)), .LOWEST_DETECTOR(3e6),
      .VCO(`LUDOGATE_BOARD_HZ * (FBDIV_SEL + 1) * ODIV_SEL / (IDIV_SEL + 1)), .LOWEST_VCO(400e6), .HIGHEST_VCO(1200e6),
      .OUTPUT(`LUDOGATE_BOARD_HZ * (FBDIV_SEL + 1) / (IDIV_SEL + 1))
  ) model (.reference(CLKIN), .runs(!RESET && !RESET_P), .out(CLKOUT), .lock(LOCK));
  assign {CLKOUTP, CLKOUTD, CLKOUTD3} = 3'b000;
endmodule

module CLKDIV #(parameter DIV_MODE = "2") (input wire HCLKIN, RESETN, CALIB, output wire CLKOUT);
  ludogate_divider_model #(.DIVISOR(DIV_MODE[7:0] - "0")) model (.in(HCLKIN), .runs(RESETN && !CALIB), .out(CLKOUT));
endmodule

// Takes ten bits at each edge of PCLK, and sends them from D0 up, one in each half of FCLK.
module OSER10 (input wire PCLK, FCLK, RESET, D0, D1, D2, D3, D4, D5, D6, D7, D8, D9, output wire Q);
  reg [9:0] word = 10'd0, leaving = 10'd0;
  reg [2:0] pair = 3'd0;
  always @(posedge PCLK) word <= {D9, D8, D7, D6, D5, D4, D3, D2, D1, D0};
  always @(posedge FCLK) begin
    pair <= RESET || pair == 3'd4 ? 3'd0 : pair + 3'd1;
    leaving <= RESET ? 10'd0 : pair == 3'd0 ? word : leaving >> 2;
  end
  assign Q = FCLK ? leaving[0] : leaving[1];
endmodule

module ELVDS_OBUF (input wire I, output wire O, OB);
  assign {O, OB} = {I, !I};
endmodule
