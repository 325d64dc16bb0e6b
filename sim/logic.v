// Models of the 74HCT chips, by pin number. They are written from the data sheets and share nothing with
// the tables from which wiring is made, so a wrong pin in either shows in simulation.
//
// With TIMED defined, each rising edge of `tick` is one nanosecond. A chip without its supply, or with
// its outputs off, gives the opposite of the right answer, so that no check can pass by luck.

// An output that follows `value` after NS nanoseconds.
module chip_output #(parameter NS = 2) (input tick, input on, input value, output pin);
`ifdef TIMED
  reg [NS-1:0] line = 0;
  always @(posedge tick) line <= {line[NS-2:0], value ^ ~on};
  assign pin = line[NS-1];
`else
  assign pin = value ^ ~on;
`endif
endmodule

// NAND
module chip_74hct00 (
    input tick, p1, p2, p4, p5, p7, p9, p10, p12, p13, p14,
    output p3, p6, p8, p11
);
  wire on = p14 & ~p7;
  chip_output #(19) out3 (tick, on, ~(p1 & p2), p3);
  chip_output #(19) out6 (tick, on, ~(p4 & p5), p6);
  chip_output #(19) out8 (tick, on, ~(p9 & p10), p8);
  chip_output #(19) out11 (tick, on, ~(p12 & p13), p11);
endmodule

// NOR
module chip_74hct02 (
    input tick, p2, p3, p5, p6, p7, p8, p9, p11, p12, p14,
    output p1, p4, p10, p13
);
  wire on = p14 & ~p7;
  chip_output #(19) out1 (tick, on, ~(p2 | p3), p1);
  chip_output #(19) out4 (tick, on, ~(p5 | p6), p4);
  chip_output #(19) out10 (tick, on, ~(p8 | p9), p10);
  chip_output #(19) out13 (tick, on, ~(p11 | p12), p13);
endmodule

// Inverters
module chip_74hct04 (
    input tick, p1, p3, p5, p7, p9, p11, p13, p14,
    output p2, p4, p6, p8, p10, p12
);
  wire on = p14 & ~p7;
  chip_output #(19) out2 (tick, on, ~p1, p2);
  chip_output #(19) out4 (tick, on, ~p3, p4);
  chip_output #(19) out6 (tick, on, ~p5, p6);
  chip_output #(19) out8 (tick, on, ~p9, p8);
  chip_output #(19) out10 (tick, on, ~p11, p10);
  chip_output #(19) out12 (tick, on, ~p13, p12);
endmodule

// AND
module chip_74hct08 (
    input tick, p1, p2, p4, p5, p7, p9, p10, p12, p13, p14,
    output p3, p6, p8, p11
);
  wire on = p14 & ~p7;
  chip_output #(24) out3 (tick, on, p1 & p2, p3);
  chip_output #(24) out6 (tick, on, p4 & p5, p6);
  chip_output #(24) out8 (tick, on, p9 & p10, p8);
  chip_output #(24) out11 (tick, on, p12 & p13, p11);
endmodule

// 3-input NAND
module chip_74hct10 (
    input tick, p1, p2, p3, p4, p5, p7, p9, p10, p11, p13, p14,
    output p6, p8, p12
);
  wire on = p14 & ~p7;
  chip_output #(30) out12 (tick, on, ~(p1 & p2 & p13), p12);
  chip_output #(30) out6 (tick, on, ~(p3 & p4 & p5), p6);
  chip_output #(30) out8 (tick, on, ~(p9 & p10 & p11), p8);
endmodule

// 3-input AND
module chip_74hct11 (
    input tick, p1, p2, p3, p4, p5, p7, p9, p10, p11, p13, p14,
    output p6, p8, p12
);
  wire on = p14 & ~p7;
  chip_output #(30) out12 (tick, on, p1 & p2 & p13, p12);
  chip_output #(30) out6 (tick, on, p3 & p4 & p5, p6);
  chip_output #(30) out8 (tick, on, p9 & p10 & p11, p8);
endmodule

// Schmitt-trigger inverters
module chip_74hct14 (
    input tick, p1, p3, p5, p7, p9, p11, p13, p14,
    output p2, p4, p6, p8, p10, p12
);
  wire on = p14 & ~p7;
  chip_output #(38) out2 (tick, on, ~p1, p2);
  chip_output #(38) out4 (tick, on, ~p3, p4);
  chip_output #(38) out6 (tick, on, ~p5, p6);
  chip_output #(38) out8 (tick, on, ~p9, p8);
  chip_output #(38) out10 (tick, on, ~p11, p10);
  chip_output #(38) out12 (tick, on, ~p13, p12);
endmodule

// 4-input NAND
module chip_74hct20 (
    input tick, p1, p2, p4, p5, p7, p9, p10, p12, p13, p14,
    output p6, p8
);
  wire on = p14 & ~p7;
  chip_output #(28) out6 (tick, on, ~(p1 & p2 & p4 & p5), p6);
  chip_output #(28) out8 (tick, on, ~(p9 & p10 & p12 & p13), p8);
endmodule

// 4-input AND
module chip_74hct21 (
    input tick, p1, p2, p4, p5, p7, p9, p10, p12, p13, p14,
    output p6, p8
);
  wire on = p14 & ~p7;
  chip_output #(30) out6 (tick, on, p1 & p2 & p4 & p5, p6);
  chip_output #(30) out8 (tick, on, p9 & p10 & p12 & p13, p8);
endmodule

// 3-input NOR
module chip_74hct27 (
    input tick, p1, p2, p3, p4, p5, p7, p9, p10, p11, p13, p14,
    output p6, p8, p12
);
  wire on = p14 & ~p7;
  chip_output #(30) out12 (tick, on, ~(p1 | p2 | p13), p12);
  chip_output #(30) out6 (tick, on, ~(p3 | p4 | p5), p6);
  chip_output #(30) out8 (tick, on, ~(p9 | p10 | p11), p8);
endmodule

// OR
module chip_74hct32 (
    input tick, p1, p2, p4, p5, p7, p9, p10, p12, p13, p14,
    output p3, p6, p8, p11
);
  wire on = p14 & ~p7;
  chip_output #(24) out3 (tick, on, p1 | p2, p3);
  chip_output #(24) out6 (tick, on, p4 | p5, p6);
  chip_output #(24) out8 (tick, on, p9 | p10, p8);
  chip_output #(24) out11 (tick, on, p12 | p13, p11);
endmodule

// XOR
module chip_74hct86 (
    input tick, p1, p2, p4, p5, p7, p9, p10, p12, p13, p14,
    output p3, p6, p8, p11
);
  wire on = p14 & ~p7;
  chip_output #(32) out3 (tick, on, p1 ^ p2, p3);
  chip_output #(32) out6 (tick, on, p4 ^ p5, p6);
  chip_output #(32) out8 (tick, on, p9 ^ p10, p8);
  chip_output #(32) out11 (tick, on, p12 ^ p13, p11);
endmodule

// 4-to-16 decoder, with outputs and enables active low
module chip_74hct154 (
    input tick, p12, p18, p19, p20, p21, p22, p23, p24,
    output p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p13, p14, p15, p16, p17
);
  wire on = p24 & ~p12;
  wire [15:0] chosen = {15'd0, ~p18 & ~p19} << {p20, p21, p22, p23};
  chip_output #(35) out1 (tick, on, ~chosen[0], p1);
  chip_output #(35) out2 (tick, on, ~chosen[1], p2);
  chip_output #(35) out3 (tick, on, ~chosen[2], p3);
  chip_output #(35) out4 (tick, on, ~chosen[3], p4);
  chip_output #(35) out5 (tick, on, ~chosen[4], p5);
  chip_output #(35) out6 (tick, on, ~chosen[5], p6);
  chip_output #(35) out7 (tick, on, ~chosen[6], p7);
  chip_output #(35) out8 (tick, on, ~chosen[7], p8);
  chip_output #(35) out9 (tick, on, ~chosen[8], p9);
  chip_output #(35) out10 (tick, on, ~chosen[9], p10);
  chip_output #(35) out11 (tick, on, ~chosen[10], p11);
  chip_output #(35) out13 (tick, on, ~chosen[11], p13);
  chip_output #(35) out14 (tick, on, ~chosen[12], p14);
  chip_output #(35) out15 (tick, on, ~chosen[13], p15);
  chip_output #(35) out16 (tick, on, ~chosen[14], p16);
  chip_output #(35) out17 (tick, on, ~chosen[15], p17);
endmodule

// 9-bit parity
module chip_74hct280 (
    input tick, p1, p2, p4, p7, p8, p9, p10, p11, p12, p13, p14,
    output p5, p6
);
  wire on = p14 & ~p7;
  wire odd = ^{p8, p9, p10, p11, p12, p13, p1, p2, p4};
  chip_output #(45) out5 (tick, on, ~odd, p5);
  chip_output #(45) out6 (tick, on, odd, p6);
endmodule

// 8-bit buffer
module chip_74hct541 (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p19, p20,
    output p11, p12, p13, p14, p15, p16, p17, p18
);
  wire on = p20 & ~p10 & ~p1 & ~p19;
  chip_output #(30) out18 (tick, on, p2, p18);
  chip_output #(30) out17 (tick, on, p3, p17);
  chip_output #(30) out16 (tick, on, p4, p16);
  chip_output #(30) out15 (tick, on, p5, p15);
  chip_output #(30) out14 (tick, on, p6, p14);
  chip_output #(30) out13 (tick, on, p7, p13);
  chip_output #(30) out12 (tick, on, p8, p12);
  chip_output #(30) out11 (tick, on, p9, p11);
endmodule

// 8-bit register
module chip_74hct574 (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p20,
    output p12, p13, p14, p15, p16, p17, p18, p19
);
  wire on = p20 & ~p10 & ~p1;
  reg [7:0] q;
  always @(posedge p11) q <= {p9, p8, p7, p6, p5, p4, p3, p2};
  chip_output #(36) out19 (tick, on, q[0], p19);
  chip_output #(36) out18 (tick, on, q[1], p18);
  chip_output #(36) out17 (tick, on, q[2], p17);
  chip_output #(36) out16 (tick, on, q[3], p16);
  chip_output #(36) out15 (tick, on, q[4], p15);
  chip_output #(36) out14 (tick, on, q[5], p14);
  chip_output #(36) out13 (tick, on, q[6], p13);
  chip_output #(36) out12 (tick, on, q[7], p12);
endmodule

// 8-bit register with a master reset, active low
module chip_74hct273 (
    input tick, p1, p3, p4, p7, p8, p10, p11, p13, p14, p17, p18, p20,
    output p2, p5, p6, p9, p12, p15, p16, p19
);
  wire on = p20 & ~p10;
  reg [7:0] q;
  always @(posedge p11 or negedge p1)
    if (!p1) q <= 8'd0;
    else q <= {p18, p17, p14, p13, p8, p7, p4, p3};
  chip_output #(34) out2 (tick, on, q[0], p2);
  chip_output #(34) out5 (tick, on, q[1], p5);
  chip_output #(34) out6 (tick, on, q[2], p6);
  chip_output #(34) out9 (tick, on, q[3], p9);
  chip_output #(34) out12 (tick, on, q[4], p12);
  chip_output #(34) out15 (tick, on, q[5], p15);
  chip_output #(34) out16 (tick, on, q[6], p16);
  chip_output #(34) out19 (tick, on, q[7], p19);
endmodule

// Two flip-flops, each with a set and a reset, active low. While both are low, both outputs are high.
module chip_74hct74 (
    input tick, p1, p2, p3, p4, p7, p10, p11, p12, p13, p14,
    output p5, p6, p8, p9
);
  wire on = p14 & ~p7;
  reg first, second;
  wire sets_first = ~p4 & p1, sets_second = ~p10 & p13;
  always @(posedge p3 or negedge p1 or posedge sets_first)
    if (!p1) first <= 1'b0;
    else if (sets_first) first <= 1'b1;
    else first <= p2;
  always @(posedge p11 or negedge p13 or posedge sets_second)
    if (!p13) second <= 1'b0;
    else if (sets_second) second <= 1'b1;
    else second <= p12;
  chip_output #(40) out5 (tick, on, first | ~p4, p5);
  chip_output #(40) out6 (tick, on, ~first | ~p1, p6);
  chip_output #(40) out9 (tick, on, second | ~p10, p9);
  chip_output #(40) out8 (tick, on, ~second | ~p13, p8);
endmodule

// 3-to-8 decoder
module chip_74hct138 (
    input tick, p1, p2, p3, p4, p5, p6, p8, p16,
    output p7, p9, p10, p11, p12, p13, p14, p15
);
  wire on = p16 & ~p8;
  wire [7:0] chosen = {7'd0, ~p4 & ~p5 & p6} << {p3, p2, p1};
  chip_output #(40) out15 (tick, on, ~chosen[0], p15);
  chip_output #(40) out14 (tick, on, ~chosen[1], p14);
  chip_output #(40) out13 (tick, on, ~chosen[2], p13);
  chip_output #(40) out12 (tick, on, ~chosen[3], p12);
  chip_output #(40) out11 (tick, on, ~chosen[4], p11);
  chip_output #(40) out10 (tick, on, ~chosen[5], p10);
  chip_output #(40) out9 (tick, on, ~chosen[6], p9);
  chip_output #(40) out7 (tick, on, ~chosen[7], p7);
endmodule

// Four 2-to-1 multiplexers
module chip_74hct157 (
    input tick, p1, p2, p3, p5, p6, p8, p10, p11, p13, p14, p15, p16,
    output p4, p7, p9, p12
);
  wire on = p16 & ~p8;
  chip_output #(37) out4 (tick, on, ~p15 & (p1 ? p3 : p2), p4);
  chip_output #(37) out7 (tick, on, ~p15 & (p1 ? p6 : p5), p7);
  chip_output #(37) out9 (tick, on, ~p15 & (p1 ? p10 : p11), p9);
  chip_output #(37) out12 (tick, on, ~p15 & (p1 ? p13 : p14), p12);
endmodule

// 4-bit counter, as a wheel. Time stands still for it: it holds `count`, and `following` is what a clock
// would make of that.
module chip_74hct163 (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p16, input [3:0] count,
    output p11, p12, p13, p14, p15, output [3:0] following
);
  wire on = p16 & ~p8;
  wire [3:0] q = count;
  assign following = !p1 ? 4'd0 : !p9 ? {p6, p5, p4, p3} : q + {3'd0, p7 & p10};
  chip_output #(39) out14 (tick, on, q[0], p14);
  chip_output #(39) out13 (tick, on, q[1], p13);
  chip_output #(39) out12 (tick, on, q[2], p12);
  chip_output #(39) out11 (tick, on, q[3], p11);
  chip_output #(49) out15 (tick, on, &q & p10, p15);
endmodule
