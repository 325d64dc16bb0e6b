"""Edits a board in KiCad as a user might, fills its zones and saves it. Usage: kicad_edits.py BOARD EDIT"""

import sys

import pcbnew

board = pcbnew.LoadBoard(sys.argv[1])
lamp = next(part for part in board.GetFootprints() if part.GetValue() == "LED")


def mm(x, y):
    return pcbnew.VECTOR2I_MM(x, y)


def pour():
    edge = board.GetBoardEdgesBoundingBox()
    zone = pcbnew.ZONE(board)
    zone.SetLayer(pcbnew.B_Cu)
    zone.SetNet(board.FindNet("GND"))
    zone.SetPadConnection(pcbnew.ZONE_CONNECTION_FULL)
    zone.SetLocalClearance(0)
    zone.Outline().NewOutline()
    left, top, right, bottom = edge.GetLeft(), edge.GetTop(), edge.GetRight(), edge.GetBottom()
    for x, y in (left, top), (right, top), (right, bottom), (left, bottom):
        zone.Outline().Append(x, y)
    board.Add(zone)


def curves():
    """Rounds the corners of all square pads, which plots them as macros, and bends a track into an arc."""
    for pad in board.GetPads():
        if pad.GetShape() == pcbnew.PAD_SHAPE_RECT:
            pad.SetShape(pcbnew.PAD_SHAPE_ROUNDRECT)
    track = max(board.GetTracks(), key=lambda track: track.GetLength())
    start, end = track.GetStart(), track.GetEnd()
    arc = pcbnew.PCB_ARC(board)
    arc.SetStart(start)
    arc.SetMid(pcbnew.VECTOR2I((start.x + end.x) // 2, (start.y + end.y) // 2) + mm(0.02, 0.02))
    arc.SetEnd(end)
    arc.SetWidth(track.GetWidth())
    arc.SetLayer(track.GetLayer())
    arc.SetNet(track.GetNet())
    board.Add(arc)
    board.Remove(track)


def nudge_lamp():
    lamp.SetOrientationDegrees(lamp.GetOrientationDegrees() + 0.7)
    lamp.Move(mm(0.013, 0.1))


def nudge_screw():
    pads = (pad for part in board.GetFootprints() for pad in part.Pads())
    screw = next(pad for pad in pads if pad.GetDrillSizeX() >= pcbnew.FromMM(3))
    screw.GetParentFootprint().Move(mm(-0.1, -0.1))


def nudge_capacitor():
    board.FindFootprintByReference("C1").Move(mm(0.12, 0.12))


def turn_lamp():
    lamp.SetOrientationDegrees(lamp.GetOrientationDegrees() + 180)


def stretch_lamp():
    lamp.Pads()[0].Move(mm(-0.2, 0))


def relabel():
    board.FindFootprintByReference("U1").SetValue("74HCT00")


def text_on_pad():
    text = pcbnew.PCB_TEXT(board)
    text.SetText("HELLO")
    text.SetLayer(pcbnew.F_SilkS)
    text.SetPosition(lamp.GetPosition())
    board.Add(text)


globals()[sys.argv[2]]()
pcbnew.ZONE_FILLER(board).Fill(board.Zones())
board.Save(sys.argv[1])
