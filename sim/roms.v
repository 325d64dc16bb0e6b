// Models of the ROMs, by pin number, under the same conventions as the 74HCT chips. Each reads its contents
// from the file IMAGE when the simulation starts.

// For NS nanoseconds after the address changes, the data is undefined; here it is wrong, and flickers.
module rom_array #(parameter BITS = 13, NS = 150, IMAGE = "", WIDTH = 8) (
    input tick, input on, input [BITS-1:0] address, output [WIDTH-1:0] data
);
  wire [WIDTH-1:0] word;
  wire [WIDTH-1:0] settled = on ? word : ~word;
`ifdef TIMED
  // A word of 16 bits has its low byte first.
  reg [7:0] memory[0:(WIDTH/8<<BITS)-1];
  initial $readmemh(IMAGE, memory);
  if (WIDTH == 16) assign word = {memory[{address, 1'b1}], memory[{address, 1'b0}]};
  else assign word = memory[address];
  reg [BITS-1:0] last = 0;
  reg [9:0] age = 0;
  always @(posedge tick) begin
    last <= address;
    age  <= address != last ? 10'd1 : age + {9'd0, age < NS};
  end
  wire [7:0] noise = {age[7:5], 1'b1, age[8:6], 1'b1};
  assign data = age < NS || address != last ? settled ^ {WIDTH/8{noise}} : settled;
`else
  // Without delays it is read by ludogate's own reader, which is given the contents as a table.
  assign word = $lookup(IMAGE, address);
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
  rom_array #(16, 250, IMAGE) array (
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

module chip_2716 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p12, p18, p19, p20, p21, p22, p23, p24,
    output p9, p10, p11, p13, p14, p15, p16, p17
);
  rom_array #(11, 450, IMAGE) array (
      tick, p24 & ~p12 & ~p18 & ~p20 & p21,
      {p19, p22, p23, p1, p2, p3, p4, p5, p6, p7, p8},
      {p17, p16, p15, p14, p13, p11, p10, p9}
  );
endmodule

module chip_28c16 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p12, p18, p19, p20, p21, p22, p23, p24,
    output p9, p10, p11, p13, p14, p15, p16, p17
);
  rom_array #(11, 250, IMAGE) array (
      tick, p24 & ~p12 & ~p18 & ~p20 & p21,
      {p19, p22, p23, p1, p2, p3, p4, p5, p6, p7, p8},
      {p17, p16, p15, p14, p13, p11, p10, p9}
  );
endmodule

module chip_2732 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p12, p18, p19, p20, p21, p22, p23, p24,
    output p9, p10, p11, p13, p14, p15, p16, p17
);
  rom_array #(12, 450, IMAGE) array (
      tick, p24 & ~p12 & ~p18 & ~p20,
      {p21, p19, p22, p23, p1, p2, p3, p4, p5, p6, p7, p8},
      {p17, p16, p15, p14, p13, p11, p10, p9}
  );
endmodule

module chip_2764 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p14, p20, p21, p22, p23, p24, p25, p27, p28,
    output p11, p12, p13, p15, p16, p17, p18, p19
);
  rom_array #(13, 450, IMAGE) array (
      tick, p28 & ~p14 & ~p20 & ~p22 & p1 & p27,
      {p2, p23, p21, p24, p25, p3, p4, p5, p6, p7, p8, p9, p10},
      {p19, p18, p17, p16, p15, p13, p12, p11}
  );
endmodule

module chip_28c64 #(parameter IMAGE = "") (
    input tick, p2, p3, p4, p5, p6, p7, p8, p9, p10, p14, p20, p21, p22, p23, p24, p25, p27, p28,
    output p11, p12, p13, p15, p16, p17, p18, p19
);
  rom_array #(13, 250, IMAGE) array (
      tick, p28 & ~p14 & ~p20 & ~p22 & p27,
      {p2, p23, p21, p24, p25, p3, p4, p5, p6, p7, p8, p9, p10},
      {p19, p18, p17, p16, p15, p13, p12, p11}
  );
endmodule

module chip_27c128 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p14, p20, p21, p22, p23, p24, p25, p26, p27, p28,
    output p11, p12, p13, p15, p16, p17, p18, p19
);
  rom_array #(14, 250, IMAGE) array (
      tick, p28 & ~p14 & ~p20 & ~p22 & p1 & p27,
      {p26, p2, p23, p21, p24, p25, p3, p4, p5, p6, p7, p8, p9, p10},
      {p19, p18, p17, p16, p15, p13, p12, p11}
  );
endmodule

module chip_w27c512 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p14, p20, p21, p22, p23, p24, p25, p26, p27, p28,
    output p11, p12, p13, p15, p16, p17, p18, p19
);
  rom_array #(16, 120, IMAGE) array (
      tick, p28 & ~p14 & ~p20 & ~p22,
      {p1, p27, p26, p2, p23, p21, p24, p25, p3, p4, p5, p6, p7, p8, p9, p10},
      {p19, p18, p17, p16, p15, p13, p12, p11}
  );
endmodule

module chip_sst39sf010a #(parameter IMAGE = "") (
    input tick, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p16, p22, p23, p24, p25, p26, p27, p28, p29, p31, p32,
    output p13, p14, p15, p17, p18, p19, p20, p21
);
  rom_array #(17, 70, IMAGE) array (
      tick, p32 & ~p16 & ~p22 & ~p24 & p31,
      {p2, p3, p29, p28, p4, p25, p23, p26, p27, p5, p6, p7, p8, p9, p10, p11, p12},
      {p21, p20, p19, p18, p17, p15, p14, p13}
  );
endmodule

module chip_29f040 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p16, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32,
    output p13, p14, p15, p17, p18, p19, p20, p21
);
  rom_array #(19, 150, IMAGE) array (
      tick, p32 & ~p16 & ~p22 & ~p24 & p31,
      {p1, p30, p2, p3, p29, p28, p4, p25, p23, p26, p27, p5, p6, p7, p8, p9, p10, p11, p12},
      {p21, p20, p19, p18, p17, p15, p14, p13}
  );
endmodule

module chip_27c800 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p22, p31, p32, p33, p34, p35, p36, p37, p38, p39, p40, p41,
    output p14, p15, p16, p17, p18, p19, p20, p21, p23, p24, p25, p26, p27, p28, p29, p30
);
  rom_array #(19, 150, IMAGE, 16) array (
      tick, p22 & ~p12 & ~p31 & ~p11 & ~p13 & p32,
      {p1, p2, p33, p34, p35, p36, p37, p38, p39, p40, p41, p3, p4, p5, p6, p7, p8, p9, p10},
      {p30, p28, p26, p24, p21, p19, p17, p15, p29, p27, p25, p23, p20, p18, p16, p14}
  );
endmodule

module chip_27c160 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p22, p31, p32, p33, p34, p35, p36, p37, p38, p39, p40, p41, p42,
    output p14, p15, p16, p17, p18, p19, p20, p21, p23, p24, p25, p26, p27, p28, p29, p30
);
  rom_array #(20, 150, IMAGE, 16) array (
      tick, p22 & ~p12 & ~p31 & ~p11 & ~p13 & p32,
      {p42, p1, p2, p33, p34, p35, p36, p37, p38, p39, p40, p41, p3, p4, p5, p6, p7, p8, p9, p10},
      {p30, p28, p26, p24, p21, p19, p17, p15, p29, p27, p25, p23, p20, p18, p16, p14}
  );
endmodule

module chip_27c322 #(parameter IMAGE = "") (
    input tick, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p22, p31, p32, p33, p34, p35, p36, p37, p38, p39, p40, p41, p42,
    output p14, p15, p16, p17, p18, p19, p20, p21, p23, p24, p25, p26, p27, p28, p29, p30
);
  rom_array #(21, 100, IMAGE, 16) array (
      tick, p22 & ~p12 & ~p31 & ~p11 & ~p13,
      {p32, p42, p1, p2, p33, p34, p35, p36, p37, p38, p39, p40, p41, p3, p4, p5, p6, p7, p8, p9, p10},
      {p30, p28, p26, p24, p21, p19, p17, p15, p29, p27, p25, p23, p20, p18, p16, p14}
  );
endmodule
