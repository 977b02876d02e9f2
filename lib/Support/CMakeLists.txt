berth_layer()
