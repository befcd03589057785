"""The rules stated a second time, as plainly as possible and sharing no code with the engine."""

import copy


def value(card):
    return "A23456789TJQK".index(card[0]) + 1


class NaiveTable:
    def __init__(self, deal):
        cards = deal.split()
        self.rows = [[cards.pop(0) for _ in range(length)] for length in range(1, 8)]
        self.stock, self.waste, self.discard = cards, [], []

    def places(self):
        pairs = [(row, column) for row in range(7) for column in range(row + 1)]
        return {f"p{number}": pair for number, pair in enumerate(pairs)}

    def open_cards(self):
        return {
            slot: self.rows[row][column]
            for slot, (row, column) in self.places().items()
            if self.rows[row][column] and (row == 6 or not any(self.rows[row + 1][column:][:2]))
        }

    def is_won(self):
        return not any(card for row in self.rows for card in row)

    def legal_moves(self):
        if self.is_won():
            return set()
        cards = ([("w", self.waste[-1])] if self.waste else []) + list(self.open_cards().items())
        moves = {slot for slot, card in cards if card[0] == "K"}
        for index, (slot, card) in enumerate(cards):
            moves |= {
                f"{slot}+{b}" for b, other in cards[index:] if value(card) + value(other) == 13
            }
        if self.stock:
            moves.add("draw")
        elif self.waste:
            moves.add("recycle")
        return moves

    def after(self, move):
        table = copy.deepcopy(self)
        if move == "draw":
            table.waste.append(table.stock.pop(0))
        elif move == "recycle":
            table.stock, table.waste = table.waste, []
        else:
            for slot in move.split("+"):
                table.discard.append(table.take(slot))
        return table

    def take(self, slot):
        if slot == "w":
            return self.waste.pop()
        row, column = self.places()[slot]
        card, self.rows[row][column] = self.rows[row][column], None
        return card

    def is_stuck(self):
        """Found by trying: once round the stock, looking for a move that touches the pyramid."""
        table = self
        for _ in range(26):
            moves = table.legal_moves()
            if any("p" in move for move in moves):
                return False
            if turns := moves & {"draw", "recycle"}:
                table = table.after(turns.pop())
        return not self.is_won()
