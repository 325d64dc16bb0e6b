
`default_nettype none

// Some controls, each of which is a button and also a key on the serial port. They are looked at once
// in a frame, which is longer than a contact bounces, and so the picture never changes while it is drawn.
module ludogate_controls #(
    parameter integer       COUNT  = 3,
    parameter integer       CYCLES = 104,   // clock cycles in one bit on the serial port
    parameter [8*COUNT-1:0] KEYS   = "321"  // in lower case, the first control's last
) (
    input  wire             clk_i,
    input  wire             rst_ni,
    input  wire             next_frame_i,
    input  wire [COUNT-1:0] buttons_i,      // high while pressed
    input  wire             rx_i,
    output reg  [COUNT-1:0] pressed_o       // for one cycle, at the start of a frame
);
  wire arrives;
  wire [7:0] key;
  ludogate_receiver #(.CYCLES(CYCLES)) receiver (
      .clk_i(clk_i), .rst_ni(rst_ni), .rx_i(rx_i), .arrives_o(arrives), .key_o(key)
  );
  wire [7:0] letter = key | 8'h20;
  wire [COUNT-1:0] typed;
  genvar control;
  generate
    for (control = 0; control < COUNT; control = control + 1) begin : keys
      assign typed[control] = letter == KEYS[8*control+:8];
    end
  endgenerate

  reg [COUNT-1:0] caught_q, steady_q;  // the buttons know no clock, so they pass two flip-flops first
  reg [COUNT-1:0] held_q;
  reg has_key_q;

  always @(posedge clk_i) begin
    {steady_q, caught_q} <= {caught_q, buttons_i};
    has_key_q <= rst_ni && (arrives || has_key_q && !next_frame_i);
    pressed_o <= {COUNT{1'b0}};
    // A button that is down from the start, or not there at all, is no press.
    if (!rst_ni) held_q <= {COUNT{1'b1}};
    else if (next_frame_i) begin
      held_q <= steady_q;
      pressed_o <= steady_q & ~held_q | (has_key_q ? typed : {COUNT{1'b0}});
    end
  end
endmodule
