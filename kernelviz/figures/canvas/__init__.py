"""What every figure is drawn on: a finished picture, or one that stays alive."""
