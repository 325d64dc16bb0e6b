
`default_nettype none

// The timing of 640 x 480 at 60 Hz. A dot is two pixels wide. An analogue monitor sees only the syncs, so for one of
// those it need not be just that, and no PLL is needed. Both counts start with their sync pulse.
module ludogate_beam #(
    parameter integer DOT_CYCLES = 1,    // clock cycles in one dot
    parameter integer SYNC_END   = 46,   // these four are in dots
    parameter integer LEFT       = 69,
    parameter integer RIGHT      = 374,
    parameter integer LINE_END   = 381
) (
    input  wire       clk_i,
    input  wire       rst_ni,
    output reg  [9:0] x_o = 10'd0,
    output reg  [9:0] y_o = 10'd0,
    output wire       next_dot_o,   // in the last cycle of each dot
    output wire       next_line_o,  // and of each line
    input  wire [5:0] colour_i,     // at x_o and y_o: two bits each of red, green and blue
    output reg  [5:0] colour_o,
    output reg        visible_o,
    output reg        hsync_no,
    output reg        vsync_no
);
  localparam [9:0] SyncLines = 10'd2, Top = 10'd35, Bottom = 10'd515, FrameEnd = 10'd525;

  reg [$clog2(DOT_CYCLES):0] cycle_q = 0;
  wire [31:0] cycle = {{31 - $clog2(DOT_CYCLES) {1'b0}}, cycle_q};
  assign next_dot_o  = DOT_CYCLES == 1 || cycle == DOT_CYCLES - 1;
  assign next_line_o = next_dot_o && x_o == LINE_END[9:0] - 10'd1;
  wire visible = x_o >= LEFT[9:0] && x_o < RIGHT[9:0] && y_o >= Top && y_o < Bottom;

  always @(posedge clk_i) begin
    cycle_q <= next_dot_o ? 0 : cycle_q + 1'b1;
    if (next_dot_o) x_o <= next_line_o ? 10'd0 : x_o + 10'd1;
    if (next_line_o) y_o <= y_o == FrameEnd - 10'd1 ? 10'd0 : y_o + 10'd1;
    if (!rst_ni) {x_o, y_o} <= 20'd0;
    visible_o <= visible;
    colour_o <= visible ? colour_i : 6'd0;
    hsync_no <= x_o >= SYNC_END[9:0];
    vsync_no <= y_o >= SyncLines;
  end
endmodule

// Follows the beam, across or down, over a row of COUNT tiles. They are SIZE long, and start at FIRST.
module ludogate_tiles #(
    parameter integer FIRST = 1,
    parameter integer SIZE  = 1,
    parameter integer COUNT = 1
) (
    input  wire       clk_i,
    input  wire       next_i,           // the position is about to move on
    input  wire [9:0] position_i,
    output reg        inside_o = 1'b0,
    output reg  [9:0] tile_o,
    output reg  [9:0] offset_o,         // within the tile
    output wire       leaving_o         // in the last cycle of each tile
);
  // Masking the counts tells synthesis which of their bits are never needed.
  localparam integer TileMask = (1 << $clog2(COUNT)) - 1, OffsetMask = (1 << $clog2(SIZE)) - 1;
  assign leaving_o = next_i && inside_o && offset_o == SIZE[9:0] - 10'd1;

  always @(posedge clk_i)
    if (next_i && position_i == FIRST[9:0] - 10'd1) {inside_o, tile_o, offset_o} <= {1'b1, 10'd0, 10'd0};
    else if (leaving_o) begin
      inside_o <= tile_o != COUNT[9:0] - 10'd1;
      tile_o   <= (tile_o + 10'd1) & TileMask[9:0];
      offset_o <= 10'd0;
    end else if (next_i) offset_o <= (offset_o + 10'd1) & OffsetMask[9:0];
endmodule
