"""What every engine stands on: flat graphs, queues and the driver."""
