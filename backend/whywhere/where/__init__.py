"""Where does the model behave differently?"""
