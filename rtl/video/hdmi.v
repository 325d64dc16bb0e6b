
`default_nettype none

// A picture on an HDMI socket, as DVI 1.0: three lanes of TMDS symbols, and a fourth with the pixel clock.
// The lanes are blue, green and red, from the lowest. Blue carries the syncs.
module ludogate_hdmi (
    input  wire        clk_i,      // the pixel clock
    input  wire [5:0]  colour_i,   // two bits each of red, green and blue
    input  wire        visible_i,
    input  wire        hsync_ni,
    input  wire        vsync_ni,
    output wire [29:0] symbols_o
);
  genvar lane;
  generate
    for (lane = 0; lane < 3; lane = lane + 1) begin : lanes
      ludogate_tmds encoder (
          .clk_i(clk_i), .visible_i(visible_i), .level_i({4{colour_i[2*lane+:2]}}),
          .control_i(lane == 0 ? {vsync_ni, hsync_ni} : 2'b00), .symbol_o(symbols_o[10*lane+:10])
      );
    end
  endgenerate
endmodule

// The encoder of one lane. A symbol is sent from its lowest bit up.
module ludogate_tmds (
    input  wire       clk_i,
    input  wire       visible_i,  // it sends the level while this is high, and else the control bits
    input  wire [7:0] level_i,
    input  wire [1:0] control_i,
    output reg  [9:0] symbol_o
);
  function [3:0] ones(input [7:0] bits);
    integer place;
    begin
      ones = 4'd0;
      for (place = 0; place < 8; place = place + 1) ones = ones + {3'd0, bits[place]};
    end
  endfunction

  // Each bit is chained to the one before by XOR or by XNOR, whichever gives fewer transitions.
  function [7:0] chained(input [7:0] bits, input by_xnor);
    integer place;
    begin
      chained[0] = bits[0];
      for (place = 1; place < 8; place = place + 1) chained[place] = chained[place-1] ^ bits[place] ^ by_xnor;
    end
  endfunction

  wire by_xnor = ones(level_i) > 4'd4 || ones(level_i) == 4'd4 && !level_i[0];
  reg visible_q, by_xnor_q;
  reg [1:0] control_q;
  reg [7:0] chained_q;

  // Then the bits are inverted if that brings the lane nearer to as many ones as zeros. Both counts are signed,
  // and are half of the ones less the zeros.
  reg [3:0] excess_q;  // of `chained_q`
  reg [3:0] disparity_q;  // of all that has been sent in this line
  wire invert = disparity_q == 4'd0 || excess_q == 4'd0 ? by_xnor_q : disparity_q[3] == excess_q[3];

  always @(posedge clk_i) begin
    {visible_q, control_q, by_xnor_q} <= {visible_i, control_i, by_xnor};
    chained_q <= chained(level_i, by_xnor);
    excess_q <= ones(chained(level_i, by_xnor)) - 4'd4;
    if (visible_q) begin
      symbol_o <= {invert, !by_xnor_q, chained_q ^ {8{invert}}};
      disparity_q <= disparity_q + (invert ? 4'd1 - excess_q : excess_q) - {3'd0, by_xnor_q};
    end else begin
      disparity_q <= 4'd0;
      case (control_q)
        2'b00:   symbol_o <= 10'b1101010100;
        2'b01:   symbol_o <= 10'b0010101011;
        2'b10:   symbol_o <= 10'b0101010100;
        default: symbol_o <= 10'b1010101011;
      endcase
    end
  end
endmodule
