"""Every speed trick, and nothing else. None of them changes a result, beyond rounding.

You can understand training without this folder. The tests hold each fast twin equal to the
plain code that it stands in for.
"""
