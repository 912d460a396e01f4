"""What only Swords & Magic has: /skill, /train, and the Skills and Shop pages of /build."""
