// Models of the ROMs, by pin number, under the same conventions as the 74HCT chips. Each reads its contents
// from the file IMAGE when the simulation starts.

// For NS nanoseconds after the address changes, the data is undefined; here it is wrong, and flickers.
module rom_array #(parameter BITS = 13, NS = 150, IMAGE = "") (
    input tick, input on, input [BITS-1:0] address, output [7:0] data
);
  reg [7:0] memory[0:(1<<BITS)-1];
  initial $readmemh(IMAGE, memory);
  wire [7:0] settled = on ? memory[address] : ~memory[address];
`ifdef TIMED
  reg [BITS-1:0] last = 0;
  reg [8:0] age = 0;
  always @(posedge tick) begin
    last <= address;
    age  <= address != last ? 9'd1 : age + {8'd0, age < NS};
  end
  assign data = age < NS || address != last ? settled ^ {age[7:5], 1'b1, age[8:6], 1'b1} : settled;
`else
  assign data = settled;
`endif
endmodule

module chip_27c64 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p14, p20, p21, p22, p23, p24, p25, p27, p28,
    output p11, p12, p13, p15, p16, p17, p18, p19
);
  rom_array #(13, 250, IMAGE) array (
      tick, p28 & p1 & p27 & ~p14 & ~p20 & ~p22,
      {p2, p23, p21, p24, p25, p3, p4, p5, p6, p7, p8, p9, p10},
      {p19, p18, p17, p16, p15, p13, p12, p11}
  );
endmodule

module chip_27c256 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p14, p20, p21, p22, p23, p24, p25, p26, p27, p28,
    output p11, p12, p13, p15, p16, p17, p18, p19
);
  rom_array #(15, 250, IMAGE) array (
      tick, p28 & p1 & ~p14 & ~p20 & ~p22,
      {p27, p26, p2, p23, p21, p24, p25, p3, p4, p5, p6, p7, p8, p9, p10},
      {p19, p18, p17, p16, p15, p13, p12, p11}
  );
endmodule

module chip_28c256 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p14, p20, p21, p22, p23, p24, p25, p26, p27, p28,
    output p11, p12, p13, p15, p16, p17, p18, p19
);
  rom_array #(15, 350, IMAGE) array (
      tick, p28 & p27 & ~p14 & ~p20 & ~p22,
      {p1, p26, p2, p23, p21, p24, p25, p3, p4, p5, p6, p7, p8, p9, p10},
      {p19, p18, p17, p16, p15, p13, p12, p11}
  );
endmodule

module chip_27c512 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p14, p20, p21, p22, p23, p24, p25, p26, p27, p28,
    output p11, p12, p13, p15, p16, p17, p18, p19
);
  rom_array #(16, 150, IMAGE) array (
      tick, p28 & ~p14 & ~p20 & ~p22,
      {p1, p27, p26, p2, p23, p21, p24, p25, p3, p4, p5, p6, p7, p8, p9, p10},
      {p19, p18, p17, p16, p15, p13, p12, p11}
  );
endmodule

module chip_27c010 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p16, p22, p23, p24, p25, p26, p27, p28, p29, p31, p32,
    output p13, p14, p15, p17, p18, p19, p20, p21
);
  rom_array #(17, 150, IMAGE) array (
      tick, p32 & p1 & p31 & ~p16 & ~p22 & ~p24,
      {p2, p3, p29, p28, p4, p25, p23, p26, p27, p5, p6, p7, p8, p9, p10, p11, p12},
      {p21, p20, p19, p18, p17, p15, p14, p13}
  );
endmodule

module chip_27c020 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p16, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32,
    output p13, p14, p15, p17, p18, p19, p20, p21
);
  rom_array #(18, 250, IMAGE) array (
      tick, p32 & p1 & p31 & ~p16 & ~p22 & ~p24,
      {p30, p2, p3, p29, p28, p4, p25, p23, p26, p27, p5, p6, p7, p8, p9, p10, p11, p12},
      {p21, p20, p19, p18, p17, p15, p14, p13}
  );
endmodule

module chip_sst39sf020a #(parameter IMAGE = "") (
    input tick, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p16, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32,
    output p13, p14, p15, p17, p18, p19, p20, p21
);
  rom_array #(18, 70, IMAGE) array (
      tick, p32 & p31 & ~p16 & ~p22 & ~p24,
      {p30, p2, p3, p29, p28, p4, p25, p23, p26, p27, p5, p6, p7, p8, p9, p10, p11, p12},
      {p21, p20, p19, p18, p17, p15, p14, p13}
  );
endmodule

module chip_27c040 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p16, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32,
    output p13, p14, p15, p17, p18, p19, p20, p21
);
  rom_array #(19, 150, IMAGE) array (
      tick, p32 & p1 & ~p16 & ~p22 & ~p24,
      {p31, p30, p2, p3, p29, p28, p4, p25, p23, p26, p27, p5, p6, p7, p8, p9, p10, p11, p12},
      {p21, p20, p19, p18, p17, p15, p14, p13}
  );
endmodule

module chip_sst39sf040 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p16, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32,
    output p13, p14, p15, p17, p18, p19, p20, p21
);
  rom_array #(19, 70, IMAGE) array (
      tick, p32 & p31 & ~p16 & ~p22 & ~p24,
      {p1, p30, p2, p3, p29, p28, p4, p25, p23, p26, p27, p5, p6, p7, p8, p9, p10, p11, p12},
      {p21, p20, p19, p18, p17, p15, p14, p13}
  );
endmodule

module chip_27c801 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p16, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32,
    output p13, p14, p15, p17, p18, p19, p20, p21
);
  rom_array #(20, 150, IMAGE) array (
      tick, p32 & ~p16 & ~p22 & ~p24,
      {p1, p31, p30, p2, p3, p29, p28, p4, p25, p23, p26, p27, p5, p6, p7, p8, p9, p10, p11, p12},
      {p21, p20, p19, p18, p17, p15, p14, p13}
  );
endmodule
