def kdd_rows(**counts):
    """Rows in NSL-KDD's layout, with so many of each attack. `duration` is the row's position."""
    attacks = [attack for attack, count in counts.items() for _ in range(count)]
    return "".join(f"{row},tcp,http,SF,{'0,' * 37}{attack},21\n" for row, attack in enumerate(attacks))
