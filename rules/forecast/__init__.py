"""The odds of a fight, from playing it many times through the engine. It chooses actions, and holds no rule."""
