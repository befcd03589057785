"""What the scenarios share: servers, scripted clients, stored data and reported figures."""
