"""What is kept between runs of `batch`."""
