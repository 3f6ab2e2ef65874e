def test_a_signal_that_lands_on_another_thread_still_stops_the_work(folder):
    printed = folder.python("""
        import asyncio, signal, threading
        from verdict.core import loop

        async def work():
            await asyncio.sleep(0.2)
            signal.pthread_kill(threading.get_ident(), signal.SIGTERM)
            await asyncio.sleep(20)
            print("It went on")

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            loop.wait(work())
        except KeyboardInterrupt:
            print("Stopped")
    """)
    assert printed == "Stopped\n"
